package view

import (
	"net/url"
	"slices"
	"strings"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// NameKinds lists what GoesBy takes, for messages.
const NameKinds = "name, Shoot name, technical ID, runtime ID, instance ID, subaccount ID, domain or API server's URL"

// GoesBy tells whether a name from a ticket fits a Runtime.
func GoesBy(rt *kimv1.Runtime, name string) bool {
	return goingBy(name)(rt)
}

// goingBy reads the name once, for a search through a whole fleet.
func goingBy(name string) func(*kimv1.Runtime) bool {
	name = strings.ToLower(strings.TrimSpace(name))
	var address hostAndPort
	if strings.ContainsAny(name, ".:") {
		address = addressOf(name)
	}
	return func(rt *kimv1.Runtime) bool {
		return name != "" && (equalsAny(name, rt.Name, rt.Spec.Shoot.Name, rt.ID(), rt.Labels[kimv1.LabelInstanceID], rt.Labels[kimv1.LabelSubaccountID]) ||
			hasTechnicalID(rt, name) || hasAddress(rt, address))
	}
}

// hasTechnicalID takes any project until the status names one. With that, the ID of another landscape's cluster fits nothing.
func hasTechnicalID(rt *kimv1.Runtime, name string) bool {
	if running := rt.Status.Shoot; running != nil && running.TechnicalID != "" {
		return name == running.TechnicalID
	}
	return strings.HasPrefix(name, "shoot--") && strings.Count(name, "--") == 2 && strings.HasSuffix(name, "--"+rt.Spec.Shoot.Name)
}

// hasAddress takes that of the API server or of anything else in the cluster's domain.
func hasAddress(rt *kimv1.Runtime, wanted hostAndPort) bool {
	running := rt.Status.Shoot
	if running == nil || wanted.host == "" {
		return false
	}
	inDomain := running.Domain != "" && strings.HasSuffix("."+wanted.host, "."+running.Domain)
	return inDomain || slices.ContainsFunc(running.APIServerURLs, func(server string) bool { return strings.Contains(server, wanted.host) && addressOf(server) == wanted })
}

type hostAndPort struct{ host, port string }

// addressOf is zero for a text that is neither a URL nor a host.
func addressOf(text string) hostAndPort {
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	parsed, err := url.Parse(text)
	if err != nil {
		return hostAndPort{}
	}
	address := hostAndPort{host: strings.TrimSuffix(parsed.Hostname(), "."), port: parsed.Port()}
	if address.port == "443" {
		address.port = ""
	}
	return address
}
