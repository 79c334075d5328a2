package operator

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAdvertisedAddress(t *testing.T) {
	for _, c := range []struct{ listen, podIP, want string }{
		{":8082", "10.0.0.7", "10.0.0.7:8082"},
		{"0.0.0.0:9000", "10.0.0.7", "10.0.0.7:9000"},
		{"[::]:8082", "fd00::7", "[fd00::7]:8082"},
		{"127.0.0.1:8082", "10.0.0.7", "127.0.0.1:8082"},
		{":8082", "", ""},
	} {
		NewWithT(t).Expect(advertised(c.listen, c.podIP)).To(Equal(c.want), c.listen)
	}
}
