package browser

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/chromedp/chromedp"

	"github.com/kyma-project/kim/test/landscape"
)

// Pictures is the variable that names a directory for a screenshot of each page that Inspect sees.
const Pictures = "KIM_SCREENSHOTS"

var screens = []Screen{{1440, "light"}, {1440, "dark"}, {400, "light"}, {400, "dark"}}

// findFaults runs all of axe's rules that are on by default, and looks for a page that is wider than its window.
const findFaults = `axe.run({preload: false}).then((found) => [
	...found.violations.flatMap((rule) => rule.nodes.slice(0, 3).map((node) => rule.id + " at " + node.target + ": " + node.failureSummary)),
	...(document.documentElement.scrollWidth > innerWidth ? ["the page is " + document.documentElement.scrollWidth + " pixels wide"] : []),
])`

// Inspect opens a page, and lists what is wrong with it in light and in dark, on a desk and on a phone.
func (t *Tab) Inspect(name, address string) (faults []string, err error) {
	axe, err := os.ReadFile(filepath.Join(landscape.RepositoryBin(), "axe.min.js"))
	if err != nil {
		return nil, fmt.Errorf("%w; 'make bin/axe.min.js' fetches it", err)
	}
	if err := t.Do(chromedp.Navigate(address), chromedp.Evaluate[chromedp.Void](string(axe))); err != nil {
		return nil, err
	}
	for _, screen := range screens {
		if err := t.Emulate(screen); err != nil {
			return nil, err
		}
		found, err := Eval[[]string](t, findFaults)
		if directory := os.Getenv(Pictures); directory != "" && err == nil {
			err = t.Save(filepath.Join(directory, fmt.Sprintf("%s-%d-%s.png", name, screen.Width, screen.Colour)), chromedp.FullScreenshot(100))
		}
		if err != nil {
			return nil, err
		}
		for _, fault := range found {
			faults = append(faults, fmt.Sprintf("%s, %d pixels, %s: %s", name, screen.Width, screen.Colour, fault))
		}
	}
	return faults, nil
}
