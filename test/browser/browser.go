// Package browser drives Chromium through the console's pages, for the specs and for the README's screenshot.
package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// Program is the variable that names Chromium, where it is not on the PATH under a usual name.
const Program = "CHROMIUM"

// patience bounds each action, since chromedp waits for ever for an element that never comes.
const patience = time.Minute

// Find returns Chromium's path.
func Find() (string, error) {
	for _, name := range []string{os.Getenv(Program), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("chromium is not on the PATH, and $" + Program + " names no browser")
}

// A Tab is one in a running browser.
type Tab struct {
	ctx   context.Context
	close func()

	mu     sync.Mutex
	errors []string
}

// Start runs a browser with an empty profile. Closing its first tab ends it.
func Start(ctx context.Context) (*Tab, error) {
	path, err := Find()
	if err != nil {
		return nil, err
	}
	// chromedp itself turns the sandbox off for root, for whom Chromium would not start otherwise.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true))
	allocator, stop := chromedp.NewExecAllocator(ctx, options...)
	tab, err := openTab(allocator, stop)
	if err != nil {
		return nil, fmt.Errorf("starting %s: %w", path, err)
	}
	return tab, nil
}

// Another opens a tab in front of this one, in the same window.
func (t *Tab) Another() (*Tab, error) {
	return openTab(t.ctx, func() {}, chromedp.WithNewWindow(false))
}

func openTab(parent context.Context, stop func(), options ...chromedp.ContextOption) (*Tab, error) {
	ctx, cancel := chromedp.NewContext(parent, options...)
	t := &Tab{ctx: ctx, close: func() { cancel(); stop() }}
	if err := chromedp.Do(ctx); err != nil {
		t.Close()
		return nil, err
	}
	messages := chromedp.Console(ctx)
	go func() {
		for message, err := range messages {
			if err != nil {
				return // The tab is closed.
			}
			if message.Type == "error" || message.Type == "warning" || message.Type == chromedp.ConsoleException {
				t.mu.Lock()
				t.errors = append(t.errors, message.Text+" "+message.URL)
				t.mu.Unlock()
			}
		}
	}()
	return t, nil
}

// Close ends the tab.
func (t *Tab) Close() {
	t.close()
}

// Errors are the errors and the warnings in the tab's console so far.
func (t *Tab) Errors() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.errors)
}

// Run carries out one action that has a result.
func Run[T any](t *Tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

// Do carries out actions one after another.
func (t *Tab) Do(steps ...chromedp.Action[chromedp.Void]) error {
	_, err := Run(t, chromedp.Steps(steps...))
	return err
}

// Eval returns the value of an expression, or of the promise that it gives.
func Eval[T any](t *Tab, expression string) (T, error) {
	return Run(t, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// A Screen is the width of a window, and the system's choice of "light" or "dark".
type Screen struct {
	Width  int64
	Colour string
}

// Emulate applies to the page that is open too.
func (t *Tab) Emulate(s Screen) error {
	return t.Do(chromedp.EmulateViewport(s.Width, 900), chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: s.Colour}}})
		return err
	}))
}

// Save writes what the window shows to a PNG file.
func (t *Tab) Save(path string, picture chromedp.Action[[]byte]) error {
	data, err := Run(t, picture)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
