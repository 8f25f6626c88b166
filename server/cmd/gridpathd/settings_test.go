package main

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"example.com/gridpath/server/internal/testing/testcert"
)

func parse(t *testing.T, args ...string) settings {
	t.Helper()
	var s settings
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	s.addTo(flags)
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	if err := s.complete(flags); err != nil {
		t.Fatal(err)
	}
	return s
}

func testCommand() *cobra.Command { return newCommand(new(settings), func(*slog.Logger) {}) }

func tempFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEveryFlagHasAVariableAndIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/operations.md")
	if err != nil {
		t.Fatal(err)
	}
	values := map[string]string{"string": "json", "stringSlice": "a,b", "bool": "true", "int": "7", "duration": "7s", "SIZE": "7GiB", "log-level": "warn"}
	testCommand().Flags().VisitAll(func(flag *pflag.Flag) {
		t.Run(flag.Name, func(t *testing.T) {
			if !strings.Contains(string(manual), "`--"+flag.Name) {
				t.Error("docs/operations.md lacks it")
			}
			t.Setenv("GRIDPATHD_METRICS", "for --pprof")
			value := cmp.Or(values[flag.Name], values[flag.Value.Type()])
			unset, byFlag := parse(t), parse(t, "--"+flag.Name+"="+value)
			t.Setenv(variableFor(flag.Name), value)
			if byVariable := parse(t); !reflect.DeepEqual(byVariable, byFlag) || reflect.DeepEqual(byVariable, unset) {
				t.Errorf("the variable gave %+v, and the flag %+v", byVariable, byFlag)
			}
		})
	})
}

func TestNoSettingMayBeEmpty(t *testing.T) {
	testCommand().Flags().VisitAll(func(flag *pflag.Flag) {
		t.Run(flag.Name, func(t *testing.T) {
			wantRefused := func(name string, args ...string) {
				t.Helper()
				var s settings
				flags := pflag.NewFlagSet("", pflag.ContinueOnError)
				s.addTo(flags)
				if err := cmp.Or(flags.Parse(args), s.complete(flags)); err == nil || !strings.Contains(err.Error(), name) {
					t.Errorf("an empty %s gave %v", name, err)
				}
			}
			wantRefused("--"+flag.Name, "--"+flag.Name+"=")
			for _, blank := range []string{"", " \n"} {
				t.Setenv(variableFor(flag.Name), blank)
				wantRefused(variableFor(flag.Name))
			}
		})
	})
}

func TestFlagWinsOverItsVariable(t *testing.T) {
	for _, value := range []string{"not even a duration", ""} {
		t.Setenv("GRIDPATHD_STALL_TIMEOUT", value)
		if s := parse(t, "--stall-timeout=3s"); s.StallTimeout != 3*time.Second {
			t.Errorf("got %v", s.StallTimeout)
		}
	}
}

func TestByteSizes(t *testing.T) {
	for text, want := range map[string]byteSize{
		"4096": 4096, "512MiB": 512 << 20, "512Mi": 512 << 20, "1.5 GiB": 3 << 29, "2gb": 2e9, "2G": 2e9,
		"": 0, "0": 0, "-1GiB": 0, "GiB": 0, "1PiB": 0, "1MiG": 0, "NaN": 0, "1e30": 0, "1,5GiB": 0,
	} {
		var got byteSize
		if err := got.Set(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q gave %d, %v", text, got, err)
		}
	}
}

func TestBadSettingFailsWithItsName(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	pair, junk, missing := testcert.New(t), tempFile(t, "junk"), filepath.Join(t.TempDir(), "missing")
	withTLS := "--tls-cert " + pair.Cert + " --tls-key " + pair.Key

	for settings, name := range map[string]string{
		"--listen 50051":                              "--listen",
		"--listen " + taken.Addr().String():           "--listen",
		"--listen :0":                                 "--insecure",
		"--listen :0 " + withTLS:                      "--insecure",
		"--http 0.0.0.0:0":                            "--http (",
		"--metrics :0":                                "--metrics (",
		"--store /srv/grids":                          "--store",
		"--store file://" + junk:                      "--store",
		"--memory-budget 512":                         "--memory-budget",
		"--max-calls 0":                               "--max-calls",
		"--stall-timeout -1s":                         "--stall-timeout",
		"--drain-delay -1s":                           "--drain-delay",
		"--max-connection-age -1s":                    "--max-connection-age",
		"--log-level loud":                            "--log-level",
		"--log-format xml":                            "--log-format",
		"--pprof":                                     "--metrics",
		"--tls-cert " + pair.Cert:                     "--tls-key",
		"--tls-key " + pair.Key:                       "--tls-cert",
		"--tls-client-ca " + pair.Cert:                "--tls-cert",
		withTLS + " --tls-cert " + junk:               "--tls-cert",
		withTLS + " --tls-key " + junk:                "--tls-key",
		withTLS + " --tls-key " + missing:             "--tls-key",
		withTLS + " --tls-key " + testcert.New(t).Key: "--tls-key",
		withTLS + " --tls-client-ca " + junk:          "--tls-client-ca",
		"--token-file " + junk:                        "--token-file",
		"--token-file " + tempFile(t, "# none yet"):   "--token-file",
		"--token-file=":                               "--token-file",
		withTLS + " --tls-client-ca=":                 "--tls-client-ca",
		"--store=":                                    "--store",
		"--http-origin game.example":                  "--http-origin",
		"--http-host http://paths.example":            "--http-host",
		"GRIDPATHD_DEFAULT_DEADLINE=soon":             "GRIDPATHD_DEFAULT_DEADLINE",
		"GRIDPATHD_TOKEN_FILE=" + missing:             "GRIDPATHD_TOKEN_FILE",
		"OTEL_TRACES_EXPORTER=jaeger":                 "OTEL_TRACES_EXPORTER",
	} {
		t.Run(name, func(t *testing.T) {
			args := []string{"--listen", "127.0.0.1:0", "--store", "mem://"}
			if variable, value, ok := strings.Cut(settings, "="); ok && !strings.HasPrefix(settings, "--") {
				t.Setenv(variable, value)
			} else {
				args = append(args, strings.Fields(settings)...)
			}
			command := testCommand()
			command.SetArgs(args)
			command.SetErr(io.Discard)
			ctx, cancel := context.WithCancel(t.Context())
			cancel() // If it does start, it stops at once.
			if err := command.ExecuteContext(ctx); err == nil || !strings.Contains(err.Error(), name) {
				t.Errorf("%s gave %v", settings, err)
			}
		})
	}
}

func TestKubernetesManifestIsAccepted(t *testing.T) {
	content, err := os.ReadFile("../../deploy/kubernetes.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var deployment struct {
		Spec struct {
			Template struct {
				Spec struct {
					Seconds    int `yaml:"terminationGracePeriodSeconds"`
					Containers []struct {
						Args     []string
						Liveness struct {
							Get struct{ Path string } `yaml:"httpGet"`
						} `yaml:"livenessProbe"`
					}
				}
			}
		}
	}
	if err := yaml.Unmarshal(content, &deployment); err != nil {
		t.Fatal(err)
	}
	pod := deployment.Spec.Template.Spec
	s := parse(t, pod.Containers[0].Args...)
	if err := s.CheckAddress(&net.TCPAddr{}); err != nil || s.Insecure {
		t.Errorf("the manifest is not secure: %v", err)
	}
	if path := pod.Containers[0].Liveness.Get.Path; path != "/livez" {
		t.Errorf("liveness is probed at %q, so an outage of the store may restart every replica", path)
	}
	if longest := s.DrainDelay + s.drainTimeout + 2*exitStepTimeout; longest > time.Duration(pod.Seconds)*time.Second {
		t.Errorf("a stop can take %v, but the pod gets %d s", longest, pod.Seconds)
	}
}

func TestDefaultStopTakesUnder15Seconds(t *testing.T) {
	s := parse(t)
	if longest := s.DrainDelay + s.drainTimeout + 2*exitStepTimeout; longest >= 15*time.Second {
		t.Errorf("a stop can take %v", longest)
	}
}
