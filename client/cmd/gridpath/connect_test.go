package main

import (
	"strings"
	"testing"

	"example.com/gridpath/client/internal/testserver"
	"example.com/gridpath/server"
)

func TestAStoredGridServesEveryCommand(t *testing.T) {
	for variable, value := range map[string]string{"GRIDPATH_STORE": storeURL(t.TempDir()), "GRIDPATH_ADDR": testserver.Start(t, server.Config{})} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(variable, value)
			id := strings.TrimSpace(succeeds(t, bend, "grid", "put", "-"))
			expect(t, []expectation{
				{"", "grid ls", exitOK, id + "  3x3\n"},
				{"", "grid ls --json", exitOK, `"width":3`},
				{"", "grid get " + id, exitOK, "...\n##.\n...\n"},
				{"", "info " + id, exitOK, "7 plain, 0 weighted, 2 walls"},
				{"", "solve " + id + " --from 0,0 --to 2,2", exitOK, "S**\n##*\n..G\ncost 4,"},
				{"", "trace " + id + " --from 0,0 --to 2,2", exitOK, "cost 4,"},
				{"0,0,2,0", "batch " + id + " -", exitOK, "found,false,6"},
				{"", "matrix " + id + " --from 0,0 --to 2,0", exitOK, `"0,0",6`},
				{"", "field " + id + " --from 0,0", exitOK, "6,5,4\n"},
			})
			if got := succeeds(t, "", "grid", "prepare", id, "--moves", "king"); !strings.Contains(got, "index") {
				t.Errorf("prepare printed %q", got)
			}
			succeeds(t, "", "grid", "rm", id)
			expect(t, []expectation{
				{"", "solve " + id + " --from 0,0 --to 2,2", exitError, "no stored grid"},
				{"", "grid rm " + id, exitError, id + ": no stored grid"},
				{"", "grid get ../" + id, exitError, "id"},
			})
		})
	}
}

func TestWhatGetPrintsCanBePutAgain(t *testing.T) {
	for _, file := range []string{bend, "[[0,1,2],[255,1,1]]", "[[5],[12]]"} {
		id := succeeds(t, file, "grid", "put", "-", "--wall", "0")
		printed := succeeds(t, "", "grid", "get", strings.TrimSpace(id))
		if again := gridpath(t, printed, "grid", "put", "-", "--wall", "0"); again.stdout != id {
			t.Errorf("%q came back as %q: %+v", file, printed, again)
		}
	}
}

func TestAMapTooLargeForARequest(t *testing.T) {
	t.Setenv("GRIDPATH_STORE", storeURL(t.TempDir()))
	large := testserver.WriteFile(t, "large.pgm", "P5 5000 4200 255\n"+strings.Repeat("\xff", 5000*4200))
	expect(t, []expectation{{"", "solve " + large + " --from 4199,0 --to 4199,9 --algorithm a-star", exitOK, "cost 9,"}})
	if left := succeeds(t, "", "grid", "ls"); left != "" {
		t.Errorf("solving a file left %q in the user's store", left)
	}
	t.Setenv("GRIDPATH_ADDR", testserver.Start(t, server.Config{}))
	got := gridpath(t, "", "matrix", large, "--from", "0,0")
	id, _, _ := strings.Cut(succeeds(t, "", "grid", "ls"), " ")
	if got.code != exitOK || id == "" || !strings.Contains(got.stderr, id) {
		t.Errorf("a server has stored %q, and the command gave %+v", id, got)
	}
}

func TestServerFlags(t *testing.T) {
	config := testserver.Secured(t)
	secure := "limits --addr " + testserver.Start(t, config)
	mutual := secure + " --ca " + config.TLSCertFile + " --cert " + config.TLSCertFile + " --key " + config.TLSKeyFile
	expect(t, []expectation{
		{"", mutual + " --token-file " + testserver.WriteFile(t, "token", byteOrderMark+testserver.Token+"\r\n"), exitOK, "maxMoves"},
		{"", mutual, exitError, "--token-file"},
		{"", mutual + " --token-file " + config.TokenFile, exitError, "one token and nothing else"},
		{"", mutual + " --plaintext", exitError, "does not go with"},
		{"", secure, exitError, "whether it needs --tls"},
		{"", secure + " --store mem://", exitError, "does not go with --addr"},
		{"", "limits --tls", exitError, "needs --addr"},
		{"", "limits --timeout 1ns", exitError, "--timeout"},
	})
	t.Setenv("GRIDPATH_TOKEN", testserver.Token)
	expect(t, []expectation{
		{"", mutual, exitOK, "maxMoves"},
		{"", mutual + " --token other", exitError, "token"},
	})
	if help := succeeds(t, "", "--help"); strings.Contains(help, testserver.Token) {
		t.Error("--help shows the token")
	}
	t.Setenv("GRIDPATH_TIMEOUT", "soon")
	expect(t, []expectation{{"", "limits", exitError, `$GRIDPATH_TIMEOUT is "soon"`}})
}
