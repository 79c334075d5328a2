module github.com/gardener/external-dns-management

go 1.26.8
