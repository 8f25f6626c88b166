package viewer

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
)

func openBrowser(address string) error {
	var opener *exec.Cmd
	switch {
	case runtime.GOOS == "darwin":
		opener = exec.Command("open", address)
	case runtime.GOOS == "windows":
		opener = exec.Command("rundll32", "url.dll,FileProtocolHandler", address)
	case os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "":
		opener = exec.Command("xdg-open", address)
	default:
		return errors.New("there is no display")
	}
	if err := opener.Start(); err != nil {
		return err
	}
	go opener.Wait() //nolint:errcheck // it may last as long as the browser, and the address is printed anyway
	return nil
}
