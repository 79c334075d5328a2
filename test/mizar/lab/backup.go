package lab

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	clientv3 "go.etcd.io/etcd/client/v3"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/kyma-project/kim/test/landscape"
)

// RestorablePartition is a resource partition whose etcd can be put back to a backup. No aggregator knows it yet.
type RestorablePartition struct {
	*ResourcePartition

	env    *envtest.Environment
	backup string
}

// StartRestorablePartition starts one that also has Mizar's CRDs, so that it can stand for any kind of partition.
func (l *Lab) StartRestorablePartition(ctx context.Context, name string) (*RestorablePartition, error) {
	dir := filepath.Join(l.Dir, name)
	r := &RestorablePartition{env: l.launcher.Environment(), backup: filepath.Join(dir, "backup")}
	// envtest would delete directories of its own choice at each stop.
	plane := &r.env.ControlPlane
	plane.Etcd.DataDir, plane.APIServer.CertDir = filepath.Join(dir, "etcd"), dir
	if err := os.MkdirAll(plane.Etcd.DataDir, 0o700); err != nil {
		return nil, err
	}
	config, err := r.env.Start()
	l.onStop(r.Stop)
	if err != nil {
		return nil, err
	}
	server, err := landscape.NewServer(config)
	if err != nil {
		return nil, err
	}
	r.ResourcePartition, err = newResourcePartition(ctx, &Partition{Server: server, Name: name, lab: l})
	if err != nil {
		return nil, err
	}
	return r, r.apply(ctx, nil, "crds/*.yaml")
}

// Backup copies etcd's files. It then raises the revision further than a restart of the API server does.
func (r *RestorablePartition) Backup(ctx context.Context) error {
	etcd := r.env.ControlPlane.Etcd
	if err := errors.Join(etcd.Stop(), os.CopyFS(r.backup, os.DirFS(etcd.DataDir)), etcd.Start()); err != nil {
		return err
	}
	store, err := clientv3.New(clientv3.Config{Endpoints: []string{etcd.URL.String()}})
	if err != nil {
		return err
	}
	for i := 0; i < 1000 && err == nil; i++ {
		_, err = store.Put(ctx, "/lab/filler", "")
	}
	return errors.Join(err, store.Close())
}

// Restore starts etcd from the backup, and the API server anew. The Link is cut until the API server is ready.
func (r *RestorablePartition) Restore() error {
	r.Link.Cut()
	defer r.Link.Mend()
	etcd, server := r.env.ControlPlane.Etcd, r.env.ControlPlane.APIServer
	if err := errors.Join(server.Stop(), etcd.Stop(), os.RemoveAll(etcd.DataDir), os.CopyFS(etcd.DataDir, os.DirFS(r.backup))); err != nil {
		return err
	}
	return errors.Join(etcd.Start(), server.Start())
}

// Stop ends the partition before the lab does.
func (r *RestorablePartition) Stop() error {
	return r.env.Stop()
}
