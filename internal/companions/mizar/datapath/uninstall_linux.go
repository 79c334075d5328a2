package datapath

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/vishvananda/netlink"
)

// Uninstall detaches the programs, and removes the maps and the veths. Unless it is forced, it refuses while pods have interfaces.
func Uninstall(pinDir string, force bool) error {
	links, err := dump(netlink.LinkList)
	if err != nil {
		return err
	}
	var veths []netlink.Link
	pods := 0
	for _, found := range links {
		isPods := vethNames.MatchString(found.Attrs().Name)
		if found.Type() == "veth" && (isPods || found.Attrs().Name == proberName) {
			veths = append(veths, found)
			if isPods {
				pods++
			}
		}
	}
	if pods > 0 && !force {
		return fmt.Errorf("this node still has the interfaces of %d pods; drain it first, or pass --force to cut them off", pods)
	}
	pinned, err := holdsPins(pinDir)
	if err != nil {
		return err
	}
	if !pinned && len(veths) > 0 && !force {
		return fmt.Errorf("this node has Mizar's interfaces, but %s does not exist; pass the daemon's --pin-dir, or --force if the pins are gone", pinDir)
	}
	// The veths go first, since one without its program would let the pod into the node's network.
	for _, veth := range veths {
		if err := netlink.LinkDel(veth); err != nil {
			return fmt.Errorf("deleting %s: %w", veth.Attrs().Name, err)
		}
	}
	if !pinned {
		return nil
	}
	return os.RemoveAll(pinDir)
}

// holdsPins is false for a directory that does not exist. It fails for any other that is not Mizar's, which must not be removed.
func holdsPins(dir string) (bool, error) {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if _, err := os.Stat(filepath.Join(dir, "pods")); err != nil {
		return false, fmt.Errorf("%s does not hold Mizar's pins: %w", dir, err)
	}
	return true, checkPinDir(dir)
}
