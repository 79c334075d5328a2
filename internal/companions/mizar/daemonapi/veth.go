package daemonapi

import (
	"crypto/sha256"
	"fmt"
)

// VethName is the name of the node's end of the attachment's veth.
func (a Attachment) VethName() string {
	sum := sha256.Sum256([]byte(a.ContainerID + "/" + a.Interface))
	return fmt.Sprintf("mz%x", sum[:6])
}
