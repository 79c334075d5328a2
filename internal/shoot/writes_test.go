package shoot_test

import (
	"encoding/json"
	"os"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
)

// saveWrite hands a planned Shoot and the live one to the providers' validators in test/providers,
// through the folder that "make test-providers" names.
func (s *story) saveWrite(planned *gardener.Shoot) {
	folder := os.Getenv("KIM_SHOOT_WRITES")
	if folder == "" || planned == nil {
		return
	}
	file, err := os.CreateTemp(folder, "*.json")
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(json.NewEncoder(file).Encode(struct {
		Test     string
		Old, New *gardener.Shoot
	}{s.test, s.Live, planned})).To(Succeed())
	s.Expect(file.Close()).To(Succeed())
}
