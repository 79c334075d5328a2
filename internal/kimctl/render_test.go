package kimctl

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"
)

func sampleText(name string) string {
	text, err := os.ReadFile("../../config/samples/runtime-" + name + ".yaml")
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

func render(input string, args ...string) result {
	return run(input, append([]string{"render", "-f", "-", "--config", "../../config/samples/operator/config.yaml"}, args...)...)
}

func asJSON(text string) string {
	compact, err := yaml.YAMLToJSON([]byte(text))
	Expect(err).NotTo(HaveOccurred())
	var indented bytes.Buffer
	Expect(json.Indent(&indented, compact, "", "\t")).To(Succeed())
	return indented.String()
}

func replacing(old, replacement string) func(string) string {
	return func(text string) string {
		Expect(text).To(ContainSubstring(old))
		return strings.Replace(text, old, replacement, 1)
	}
}

var _ = Describe("render", func() {
	It("prints the ConfigMap and the Shoot", func() {
		r := render(sampleText("aws"))
		Expect(r).To(Equal(result{out: r.out}))
		expectGolden("render-aws.yaml", r.out)
	})

	DescribeTable("gives the same result for a file as people save it", func(save func(string) string) {
		Expect(render(save(sampleText("aws")))).To(Equal(result{out: render(sampleText("aws")).out}))
	},
		Entry("BOM and CRLF", func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }),
		Entry("UTF-16", func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}),
		Entry("separators and comments", func(text string) string { return "---\n# one\n--- # two\n" + text + "---\n" }),
		Entry("JSON with tabs", asJSON),
		Entry("JSON between comments", func(text string) string { return "---\n# above\n" + asJSON(text) + "\n# below\n" }),
		Entry("one line as long as a buffer", func(text string) string { return fmt.Sprintf("%-4096s", strings.ReplaceAll(asJSON(text), "\n", "")) }),
		Entry("whole numbers with a point", func(text string) string { return replacing(`"minimum": 3`, `"minimum": 3.0`)(asJSON(text)) }),
		Entry("a List", func(text string) string { return `{"apiVersion":"v1","kind":"List","items":[` + asJSON(text) + `]}` }),
		Entry("v1alpha1", replacing("io/v1\n", "io/v1alpha1\n")),
		Entry("no namespace", replacing("  namespace: kcp-system\n", "")),
		Entry("kubectl's output", func(text string) string {
			return replacing("metadata:\n", "metadata:\n  uid: abc\n  generation: 7\n  resourceVersion: \"9\"\n  creationTimestamp: \"2026-01-01T00:00:00Z\"\n")(text) + "status: {state: Ready}\n"
		}),
	)

	DescribeTable("takes several Runtimes", func(join func(a, b string) string) {
		aws, gcp := sampleText("aws"), sampleText("gcp")
		Expect(render(join(aws, gcp))).To(Equal(result{out: render(aws).out + "---\n" + render(gcp).out}))
	},
		Entry("as documents", func(a, b string) string { return a + "---\n" + b }),
		Entry("as jq prints them", func(a, b string) string { return asJSON(a) + "\n" + asJSON(b) }),
	)

	DescribeTable("names the cause, and prints nothing else", func(spoil func(string) string, cause string) {
		r := render(sampleText("gcp") + "---\n" + spoil(sampleText("aws")))
		Expect(r.err).To(And(HavePrefix("error: standard input: "), ContainSubstring(cause), Not(ContainSubstring("\x1b"))))
		Expect(r).To(Equal(result{code: 1, err: r.err}))
	},
		Entry(nil, replacing("purpose:", "usage:"), "spec.shoot.usage: Forbidden: unknown field"),
		Entry(nil, replacing("  labels:", "  lables:"), "metadata.lables: Forbidden: unknown field"),
		Entry(nil, replacing("purpose:", `"\e[2J":`), `spec.shoot.\x1b[2J`),
		Entry(nil, replacing("type: aws", "type: ibm"), `spec.shoot.provider.type: Unsupported value: "ibm"`),
		Entry(nil, replacing("Location: true", `Location: "true"`), "spec.shoot.enforceSeedLocation in body must be of type boolean"),
		Entry(nil, replacing("10.96.0.0/13", "10.250.0.0/17"), "nodes and pods overlap"),
		Entry(nil, replacing("instance-aws", "0123"), "metadata.labels.kyma-project.io/instance-id: want text in quotes"),
		Entry(nil, replacing("    kyma-project.io/instance-id: instance-aws\n", ""), "metadata.labels lacks kyma-project.io/instance-id"),
		Entry(nil, replacing("10.250.0.0/16", "10.250.0.0/28"), "spec.shoot.networking.nodes"),
		Entry(nil, replacing("kind: Runtime", "kind: runtime"), `has no kind "runtime"`),
		Entry(nil, replacing("    name: d-aws", "    name: a\n    name: b"), `"name" already set`),
		Entry(nil, replacing("  name: demo-aws", "\tname: demo-aws"), "line 5 is indented with a tab"),
		Entry(nil, replacing("kind: ", "kind:\u00a0"), "line 3 has a no-break space"),
		Entry(nil, func(text string) string { return "```yaml\n" + text + "```\n" }, "line 1 is a Markdown fence"),
		Entry(nil, func(text string) string { return replacing("{\n", "{\n// why\n")(asJSON(text)) }, "line 2 has a comment"),
		Entry(nil, func(text string) string { return asJSON(text) + asJSON(text)[:40] }, "after 1 JSON values"),
		Entry(nil, func(string) string { return "hello" }, "document 2: not a Kubernetes object"),
		Entry(nil, func(string) string { return strings.Repeat("[", 101) + strings.Repeat("]", 101) }, "limit of 100 levels"),
		Entry(nil, func(string) string { return strings.Repeat("[", 1<<20) }, "depth"),
		Entry(nil, func(string) string { return strings.Repeat("#", 17<<20) }, "limit of 16 MiB"),
	)

	It("assumes the manager's flags that it is given", func() {
		withACL := replacing("    provider:\n", "    kubernetes: {kubeAPIServer: {acl: {allowedCIDRs: [198.51.100.0/24]}}}\n    provider:\n")(sampleText("aws"))
		Expect(render(withACL).err).To(ContainSubstring("warning: demo-aws: spec.shoot.kubernetes.kubeAPIServer.acl is not enforced"))
		Expect(render(withACL, "--manager-flag=api-server-acl-enabled").err).To(ContainSubstring("--operator-cidrs"))
		Expect(render(withACL, "--manager-flag=api-server-acl-enabled", "--operator-cidrs=203.0.113.7/32").out).To(MatchRegexp(`- 198.51.100.0/24\s+- 203.0.113.7/32`))
		Expect(render(withACL, "--manager-flag=acl").err).To(ContainSubstring("unknown flag: --acl; these bear on a Shoot: api-server-acl-enabled"))
	})

	It("says which objects it skips", func() {
		r := render("{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}\n---\n" + sampleText("aws"))
		Expect(r.code).To(BeZero())
		Expect(r.err).To(Equal("warning: standard input: skipping ConfigMap other, which is not a Runtime\n"))
	})
})
