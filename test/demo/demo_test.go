package demo_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/kyma-project/kim/test/browser"
	"github.com/kyma-project/kim/test/demo"
	"github.com/kyma-project/kim/test/landscape"
)

func TestDemo(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	SetDefaultEventuallyPollingInterval(500 * time.Millisecond)
	RunSpecs(t, "Demo")
}

// A step is a command of the tour, with a pattern for the output that the tour shows.
type step struct {
	command, output string
}

var transcript = regexp.MustCompile("(?s)```console\n(.*?)```")

// stepsIn takes each line of output for a part of the real one. "…" stands for any text, and one blank for any number of them.
func stepsIn(page string) (steps []step) {
	for _, block := range transcript.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[1]) {
			if command, found := strings.CutPrefix(strings.TrimSpace(line), "$ "); found {
				steps = append(steps, step{command: command, output: "(?s)"})
				continue
			}
			words := strings.Join(strings.Fields(regexp.QuoteMeta(line)), `\s+`)
			steps[len(steps)-1].output += strings.ReplaceAll(words, "…", ".*") + ".*"
		}
	}
	return steps
}

// onlyLooks matches the commands that may be repeated until the operator has caught up with the step before.
var onlyLooks = regexp.MustCompile(`^kimctl (status|get|describe|diff|deletions|seeds|history|versions)\b`)

var _ = Describe("The demo", Ordered, ContinueOnFailure, func() {
	var running *demo.Demo

	BeforeAll(func() {
		var err error
		running, err = demo.Start(context.Background(), GinkgoT().TempDir())
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(running.Stop)
	})

	It("prints the console's link, and has it in the ready file", func() {
		Expect(running.ConsoleURL).To(HavePrefix("http://127.0.0.1:"))
		Expect(running.Output()).To(ContainSubstring("The console is at " + running.ConsoleURL + "\n"))
	})

	It("gives each page something to show", Label("browser"), func() {
		if _, err := browser.Find(); err != nil {
			Skip(err.Error())
		}
		tab, err := browser.Start(context.Background())
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(tab.Close)
		Expect(tab.Do(chromedp.Navigate(running.ConsoleURL))).To(Succeed())
		base, _, _ := strings.Cut(running.ConsoleURL, "/?")
		for path, shown := range map[string]string{
			"/": `205\s+Runtimes.*A protected Runtime was deleted.*The Seed aws-virginia is unavailable\s+22 Runtimes.*go-live.*azure-1-34-5`, "/fleet": `205 Runtimes.*fleet-001`,
			"/runtimes/demo-no-seed": `Blocked at Seed: SeedNotFound.*the shared tenant`, "/map": `aws-virginia\s+Unavailable\s+22 Unknown`, "/seeds/aws-virginia": `22 are sick`,
			"/versions": `--cloud-profile aws --from-version 1.34.3`, "/rollouts/azure-1-34-5": `canary\s+3 done.*early\s+3 updating.*Waiting 18\s+Skipped 32`, "/deletions": `fleet-013.*Held: DeletionProtected`,
		} {
			Expect(tab.Inspect("demo"+strings.ReplaceAll(path, "/", "-"), base+path)).To(BeEmpty())
			Eventually(browser.Run[string]).WithArguments(tab, chromedp.Text(chromedp.CSS("main"))).Should(MatchRegexp("(?s)" + shown))
		}
		Expect(tab.Errors()).To(BeEmpty())
	})

	It("answers each command of the tour as the tour says", func() {
		page, err := os.ReadFile("../../docs/tour.md")
		Expect(err).NotTo(HaveOccurred())
		steps, bin, home := stepsIn(string(page)), landscape.RepositoryBin(), GinkgoT().TempDir()
		Expect(len(steps)).To(BeNumerically(">", 10))
		// The tour starts in the checkout, into which the spec must write no rescue file.
		Expect(os.Symlink(filepath.Join(bin, "../config"), filepath.Join(home, "config"))).To(Succeed())
		for _, s := range steps {
			By(s.command)
			run := func() (string, error) {
				command := exec.Command("sh", "-c", s.command)
				command.Dir = home
				command.Env = []string{"HOME=" + home, "PATH=" + bin + ":" + os.Getenv("PATH"), "KUBECONFIG=" + running.KCPKubeconfig, "GARDENER_KUBECONFIG=" + running.GardenKubeconfig}
				output, err := command.CombinedOutput()
				// As for kubectl, a difference is the exit code 1.
				if strings.HasPrefix(s.command, "kimctl diff") && command.ProcessState.ExitCode() == 1 {
					err = nil
				}
				GinkgoWriter.Printf("%s", output)
				return string(output), err
			}
			if onlyLooks.MatchString(s.command) {
				Eventually(run).Should(MatchRegexp(s.output))
			} else {
				Expect(run()).To(MatchRegexp(s.output))
			}
		}
	})
})
