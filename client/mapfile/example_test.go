package mapfile_test

import (
	"fmt"
	"log"
	"strings"

	"example.com/gridpath/client/mapfile"
)

func ExampleRead() {
	m, err := mapfile.Read(strings.NewReader("S~#\n..G\n"), mapfile.Options{Legend: map[string]int32{"~": 3}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d with the goal in row %d\n", m.Grid.Cells, m.Goals[0].Row)
	// Output: [1 3 0 1 1 1] with the goal in row 1
}

func ExampleFrame() {
	m, err := mapfile.Load("../../docs/maps/office.yaml", mapfile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	cell, err := m.Frame.Cell(-2, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("row", cell.Row, "col", cell.Col, "radius", m.Frame.Cells(0.3))
	// Output: row 1 col 4 radius 3
}
