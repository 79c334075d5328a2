package shoot

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// MainLogins are those that an authentication ConfigMap holds. We write one, and a person may have added more.
type MainLogins []*jwtAuthenticator

// ReadMainLogins fails for a ConfigMap with which nobody could log in.
func ReadMainLogins(configMap *corev1.ConfigMap) (MainLogins, error) {
	var content authenticationConfiguration
	if err := yaml.Unmarshal([]byte(configMap.Data[LoginKey]), &content); err != nil {
		return nil, fmt.Errorf("its key %s cannot be read: %w", LoginKey, err)
	}
	if len(content.JWT) == 0 || slices.Contains(content.JWT, nil) {
		return nil, errors.New("it holds no login")
	}
	return content.JWT, nil
}

// Has tells whether one of them is what we would write for a login.
func (m MainLogins) Has(login kimv1.OIDCConfig) bool {
	return slices.ContainsFunc(m, func(live *jwtAuthenticator) bool { return reflect.DeepEqual(live, authenticatorFor(login)) })
}

// Configs returns who issues the tokens of each, and how it names its users.
func (m MainLogins) Configs() (logins []kimv1.OIDCConfig) {
	for _, live := range m {
		user := live.ClaimMappings.Username
		logins = append(logins, kimv1.OIDCConfig{
			IssuerURL: live.Issuer.URL, ClientID: strings.Join(live.Issuer.Audiences, ", "), UsernameClaim: user.Claim, UsernamePrefix: &user.Prefix,
		})
	}
	return logins
}
