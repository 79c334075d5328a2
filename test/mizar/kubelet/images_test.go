package kubelet_test

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing/fstest"

	. "github.com/onsi/gomega"
)

const busyboxImage = "localhost/busybox:test"

// writeImages returns the paths of the OCI archives that each node imports.
func writeImages(dir string) []string {
	busybox := fstest.MapFS{"bin/busybox": program(filepath.Join(nodeBin, "busybox"))}
	for _, applet := range []string{"hostname", "httpd", "mkdir", "sh", "sleep", "timeout", "wget"} {
		busybox["bin/"+applet] = &fstest.MapFile{Mode: fs.ModeSymlink | 0o777, Data: []byte("busybox")}
	}
	mizar := fstest.MapFS{"manager": program(filepath.Join(world.Bin, "mizar"))}
	return []string{
		// The name is what containerd makes of the DaemonSet's, and the rest is as in the Dockerfile.
		writeImage(dir, "docker.io/library/kim-mizar:latest", mizar, imageConfig{User: "65532:65532", Entrypoint: []string{"/manager"}}),
		writeImage(dir, busyboxImage, busybox, imageConfig{Env: []string{"PATH=/bin"}}),
		writeImage(dir, "localhost/sandbox:test", busybox, imageConfig{Entrypoint: []string{"/bin/sleep", "inf"}}),
	}
}

func program(path string) *fstest.MapFile {
	return &fstest.MapFile{Mode: 0o755, Data: must(os.ReadFile(path))}
}

// These types have the fields of the OCI image specification that an image of one layer needs.
type (
	descriptor struct {
		MediaType   string            `json:"mediaType"`
		Digest      string            `json:"digest"`
		Size        int               `json:"size"`
		Annotations map[string]string `json:"annotations,omitempty"`
	}
	imageIndex struct {
		SchemaVersion int          `json:"schemaVersion"`
		Manifests     []descriptor `json:"manifests"`
	}
	imageManifest struct {
		SchemaVersion int          `json:"schemaVersion"`
		Config        descriptor   `json:"config"`
		Layers        []descriptor `json:"layers"`
	}
	image struct {
		OS           string      `json:"os"`
		Architecture string      `json:"architecture"`
		Config       imageConfig `json:"config"`
		RootFS       rootFS      `json:"rootfs"`
	}
	imageConfig struct {
		User            string
		Env, Entrypoint []string
	}
	rootFS struct {
		Type    string   `json:"type"`
		DiffIDs []string `json:"diff_ids"`
	}
)

func writeImage(dir, name string, files fs.FS, config imageConfig) (path string) {
	layout := fstest.MapFS{"oci-layout": {Data: []byte(`{"imageLayoutVersion":"1.0.0"}`)}}
	addBlob := func(kind string, content []byte) descriptor {
		digest := fmt.Sprintf("sha256:%x", sha256.Sum256(content))
		layout["blobs/"+strings.Replace(digest, ":", "/", 1)] = &fstest.MapFile{Data: content}
		return descriptor{MediaType: "application/vnd.oci.image." + kind, Digest: digest, Size: len(content)}
	}
	layer := addBlob("layer.v1.tar", archive(files))
	description := addBlob("config.v1+json", must(json.Marshal(image{
		OS: "linux", Architecture: runtime.GOARCH, Config: config, RootFS: rootFS{Type: "layers", DiffIDs: []string{layer.Digest}},
	})))
	manifest := addBlob("manifest.v1+json", must(json.Marshal(imageManifest{SchemaVersion: 2, Config: description, Layers: []descriptor{layer}})))
	manifest.Annotations = map[string]string{"io.containerd.image.name": name}
	layout["index.json"] = &fstest.MapFile{Data: must(json.Marshal(imageIndex{SchemaVersion: 2, Manifests: []descriptor{manifest}}))}
	path = filepath.Join(dir, filepath.Base(name)+".tar")
	Expect(os.WriteFile(path, archive(layout), 0o600)).To(Succeed())
	return path
}

func archive(files fs.FS) []byte {
	var buffer bytes.Buffer
	writer := tar.NewWriter(&buffer)
	Expect(writer.AddFS(files)).To(Succeed())
	Expect(writer.Close()).To(Succeed())
	return buffer.Bytes()
}
