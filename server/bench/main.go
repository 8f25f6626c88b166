// Bench compares gridpath's engines with textbook searches and with other
// libraries, checks that all find the same costs, and prints Markdown tables.
// With -interfaces, it times each feature through each way of calling it.
// The script beside it, run, installs the Python libraries and starts it.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

func main() {
	side := flag.Int("side", 512, "the side of most generated maps, in cells")
	folder := flag.String("maps", "", "a folder of Moving AI .map files to use instead, each with its .map.scen if there is one")
	python := flag.String("python", "", "a Python that has requirements.txt installed; without one its libraries are left out")
	interfaces := flag.Bool("interfaces", false, "instead, time each feature through the library, gRPC, the HTTP port and the CLI; run it from within the clone")
	only := regexp.MustCompile("")
	flag.TextVar(only, "only", only, "a regular expression for the names of the workloads or features to time")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() > 0 || *side < 32 || *side > 2048 {
		log.Fatal("bench takes only flags, and -side must be from 32 to 2048")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if *interfaces {
		err = printInterfaces(ctx, *side, only)
	} else {
		err = run(ctx, *side, *folder, *python, only)
	}
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, side int, folder, python string, only *regexp.Regexp) error {
	peers := []contender{textbook, {"gonum", runGonum}}
	if python != "" {
		peers = append(peers, pythonPeer(python, "python-tcod"), pythonPeer(python, "scikit-image"))
	}
	loads, err := generate(side), error(nil)
	if folder != "" {
		loads, err = readFolder(folder)
		if err != nil {
			return err
		}
	}
	loads = slices.DeleteFunc(loads, func(load *workload) bool { return !only.MatchString(load.name) })
	reports := make([]*report, len(loads))
	for i, load := range loads {
		reports[i], err = measure(ctx, load, peers)
		if err != nil {
			return err
		}
	}
	for _, load := range generate(4 * side) {
		if load.grows && folder == "" && only.MatchString(load.name) {
			r, err := measure(ctx, load, peers[:1])
			if err != nil {
				return err
			}
			reports = append(reports, r)
		}
	}
	printSpeeds(reports, peers)
	printIndexes(reports)
	if err := printLines(ctx, reports); err != nil {
		return err
	}
	return printChanging(ctx, reports)
}

func printSpeeds(reports []*report, peers []contender) {
	header := []string{"Workload"}
	for _, peer := range peers {
		header = append(header, peer.name)
	}
	printHeader("µs of CPU a query, and times less than the textbook search", append(header, "Named A\\*", "Cold", "Prepared")...)
	for _, r := range reports {
		row := []string{r.title()}
		for _, micros := range r.peers {
			row = append(row, number(micros))
		}
		row = append(row, make([]string, len(peers)-len(r.peers))...)
		for _, micros := range []float64{r.named, r.cold, r.prepared} {
			row = append(row, beside(micros, r.peers[0]))
		}
		printRow(row...)
	}
}

func printIndexes(reports []*report) {
	printHeader("Preparation", "Workload", "Cold engine", "Index", "CPU, s", "Most reserved, MiB", "Kept, MiB")
	for _, r := range reports {
		printRow(r.title(), r.coldEngine, r.index, number(r.buildSeconds), mebibytes(r.peakBytes), mebibytes(r.indexBytes))
	}
}

func printChanging(ctx context.Context, reports []*report) error {
	var rows [][]string
	for _, r := range reports {
		if !r.grows {
			continue
		}
		theirs, ours, err := r.measureChanging(ctx)
		if err != nil {
			return err
		}
		rows = append(rows, []string{r.title(), number(theirs), beside(ours, theirs)})
	}
	if len(rows) > 0 {
		printHeader("With an edit before every 20 queries", "Workload", "Textbook", "Prepared")
	}
	for _, row := range rows {
		printRow(row...)
	}
	return nil
}

func beside(micros, textbook float64) string {
	return fmt.Sprintf("%s (%s×)", number(micros), number(textbook/micros))
}

func printHeader(title string, columns ...string) {
	fmt.Printf("\n### %s\n\n", title)
	printRow(columns...)
	fmt.Println("|" + strings.Repeat("---|", len(columns)))
}

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func mebibytes(bytes int64) string { return number(float64(bytes) / (1 << 20)) }

// number rounds to about the precision of a timing.
func number(x float64) string {
	switch {
	case math.IsNaN(x):
		return "n/a"
	case x < 10:
		return fmt.Sprintf("%.1f", x)
	}
	unit := math.Pow(10, max(0, math.Floor(math.Log10(x))-2))
	return english.Sprintf("%.0f", math.Round(x/unit)*unit)
}

var english = message.NewPrinter(language.English)
