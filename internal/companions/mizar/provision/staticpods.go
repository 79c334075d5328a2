package provision

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/kyma-project/kim/config"
)

func (c *creation) renderStaticPods(context.Context) error {
	operator := []string{"--vpc=" + c.Name, "--webhook-bind-address=" + webhookAddress(c.WebhookPort)}
	for _, namespace := range c.PrivilegedNamespaces {
		operator = append(operator, "--privileged-namespace="+namespace)
	}
	var aggregator []string
	for _, p := range c.resources {
		aggregator = append(aggregator, fmt.Sprintf("--resource-partition=%s=/etc/mizar/%s/%[1]s.kubeconfig", p.name, resourcesDir))
	}
	for _, name := range c.Retired {
		aggregator = append(aggregator, "--retired-partition="+name)
	}
	return errors.Join(c.renderStaticPod("tenant", "--vpc=", operator), c.renderStaticPod("aggregator", "--resource-partition=", aggregator))
}

// renderStaticPod takes the shipped manifest, and replaces the flags that are only examples in it.
func (c *creation) renderStaticPod(role, examplePrefix string, flags []string) error {
	text, err := config.Files.ReadFile("mizar/static-pods/" + role + ".yaml")
	if err != nil {
		return err
	}
	var pod corev1.Pod
	if err := yaml.UnmarshalStrict(text, &pod); err != nil {
		return fmt.Errorf("the static pod %s: %w", role, err)
	}
	container := &pod.Spec.Containers[0]
	container.Image = c.Image
	container.Args = append(slices.DeleteFunc(container.Args, func(arg string) bool { return strings.HasPrefix(arg, examplePrefix) }), flags...)
	c.files["manifests/mizar-"+role+".yaml"], err = yaml.Marshal(pod)
	return err
}
