// Screenshot runs the demo, and saves the console's first page as the PNG file that its argument names.
package main

import (
	"context"
	"errors"
	"log"
	"os"

	"github.com/chromedp/chromedp"

	"github.com/kyma-project/kim/test/browser"
	"github.com/kyma-project/kim/test/demo"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: screenshot FILE")
	}
	if err := take(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func take(ctx context.Context, file string) (err error) {
	tab, err := browser.Start(ctx)
	if err != nil {
		return err
	}
	defer tab.Close()
	dir, err := os.MkdirTemp("", "kim-screenshot-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	running, err := demo.Start(ctx, dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, running.Stop()) }()
	err = errors.Join(
		tab.Emulate(browser.Screen{Colour: "light", Width: 1280}),
		tab.Do(chromedp.EmulateViewport(1280, 640, chromedp.EmulateScale(1.5)), chromedp.Navigate(running.ConsoleURL), chromedp.WaitVisible(chromedp.CSS(".stages li:nth-child(2) a.updating"))))
	if err != nil {
		return err
	}
	return tab.Save(file, chromedp.CaptureScreenshot())
}
