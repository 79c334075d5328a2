package daemonapi

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"regexp"
	"strings"
	"time"
)

const (
	// DefaultPort is where the daemons listen for the operators.
	DefaultPort = 9650
	// DefaultSocket is where a daemon listens for the CNI plugin.
	DefaultSocket = "/run/mizar/daemon.sock"
	// ServerName is the DNS name in the certificate of every daemon.
	ServerName = "daemon.mizar"
	// GroupCentral is the organization in the central operator's certificate.
	GroupCentral = "mizar:central"
	// GroupTenants is the organization in the certificate of a tenant's operator. Its common name is the tenant.
	GroupTenants = "mizar:tenants"
	// NodeHeader names the node that a request is meant for, whose address may have passed to another.
	NodeHeader = "Mizar-Node"
)

// Error is a daemon's refusal.
type Error struct {
	Status  int
	Message string
}

func (e *Error) Error() string { return e.Message }

// Refuse makes an Error with an HTTP status.
func Refuse(status int, format string, args ...any) error {
	return &Error{Status: status, Message: fmt.Sprintf(format, args...)}
}

// Node identifies a daemon.
type Node struct {
	Name, IP string
}

// Client is an operator's way to all daemons.
type Client struct {
	http *http.Client
	port uint16
}

// NewClient takes the operator's certificate, and the authority that signed those of the daemons.
func NewClient(config *tls.Config, port uint16) *Client {
	config = config.Clone()
	config.ServerName = ServerName
	transport := &http.Transport{
		TLSClientConfig: config, IdleConnTimeout: 30 * time.Second, TLSHandshakeTimeout: 5 * time.Second,
		DialContext: dial,
	}
	return &Client{http: &http.Client{Transport: transport, Timeout: 5 * time.Second}, port: port}
}

// dial makes a connection that drops its unsent data when it is closed. The kernel would otherwise go on sending a
// write that has timed out, which would reach a node that is back after the writes that have replaced it.
func dial(ctx context.Context, network, address string) (net.Conn, error) {
	connection, err := (&net.Dialer{Timeout: 2 * time.Second}).DialContext(ctx, network, address)
	if tcp, connected := connection.(*net.TCPConn); connected {
		if err := tcp.SetLinger(0); err != nil {
			return nil, errors.Join(err, tcp.Close())
		}
	}
	return connection, err
}

// Host asks a node about itself.
func (c *Client) Host(ctx context.Context, node Node) (Host, error) {
	return callNode[Host](ctx, c, node, http.MethodGet, "/v1/host", nothing{})
}

// VPCs lists the VPCs that a node knows.
func (c *Client) VPCs(ctx context.Context, node Node) (VPCs, error) {
	return callNode[VPCs](ctx, c, node, http.MethodGet, "/v1/vpcs", nothing{})
}

// PutVPCs replaces them. The node disconnects the pods of any VPC that is left out.
func (c *Client) PutVPCs(ctx context.Context, node Node, vpcs VPCs) error {
	_, err := callNode[nothing](ctx, c, node, http.MethodPut, "/v1/vpcs", vpcs)
	return err
}

// PutPeers replaces the nodes from which a node takes packets.
func (c *Client) PutPeers(ctx context.Context, node Node, peers Peers) error {
	_, err := callNode[nothing](ctx, c, node, http.MethodPut, "/v1/peers", peers)
	return err
}

// Members lists what a node knows of one VPC's pods.
func (c *Client) Members(ctx context.Context, node Node, vni VNI) (Members, error) {
	return callNode[Members](ctx, c, node, http.MethodGet, fmt.Sprint("/v1/vpcs/", vni), nothing{})
}

// PutMembers replaces it. When it returns nil, a pod that was left out is disconnected.
func (c *Client) PutMembers(ctx context.Context, node Node, vni VNI, members Members) error {
	_, err := callNode[nothing](ctx, c, node, http.MethodPut, fmt.Sprint("/v1/vpcs/", vni), members)
	return err
}

func callNode[Out, In any](ctx context.Context, c *Client, node Node, method, path string, in In) (out Out, err error) {
	address, err := netip.ParseAddr(node.IP)
	if err != nil {
		return out, fmt.Errorf("the node %s has no internal IPv4 address", node.Name)
	}
	out, err = call[Out](ctx, c.http, method, "https://"+netip.AddrPortFrom(address, c.port).String()+path, http.Header{NodeHeader: {node.Name}}, in)
	if err != nil {
		err = fmt.Errorf("the daemon of the node %s: %w", node.Name, err)
	}
	return out, err
}

// LocalClient is the CNI plugin's way to the daemon of its node.
type LocalClient struct{ http *http.Client }

// NewLocalClient takes the path of the daemon's socket.
func NewLocalClient(socket string) LocalClient {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return (&net.Dialer{}).DialContext(ctx, "unix", socket)
	}
	return LocalClient{&http.Client{Transport: &http.Transport{DialContext: dial}, Timeout: time.Minute}}
}

// Add gives a sandbox its interface. It waits a while for the tenant's operator to announce the pod.
func (c LocalClient) Add(ctx context.Context, sandbox Sandbox) (Connection, error) {
	return call[Connection](ctx, c.http, http.MethodPost, "http://daemon/v1/add", http.Header{}, sandbox)
}

// Check fails unless the interface is as Add left it.
func (c LocalClient) Check(ctx context.Context, sandbox Sandbox) (Connection, error) {
	return call[Connection](ctx, c.http, http.MethodPost, "http://daemon/v1/check", http.Header{}, sandbox)
}

// Delete removes an interface, if it exists.
func (c LocalClient) Delete(ctx context.Context, attachment Attachment) error {
	_, err := call[nothing](ctx, c.http, http.MethodPost, "http://daemon/v1/delete", http.Header{}, attachment)
	return err
}

// DeleteOthers removes all interfaces but these.
func (c LocalClient) DeleteOthers(ctx context.Context, valid []Attachment) error {
	_, err := call[nothing](ctx, c.http, http.MethodPost, "http://daemon/v1/gc", http.Header{}, valid)
	return err
}

// Status fails unless the daemon can serve an Add.
func (c LocalClient) Status(ctx context.Context) error {
	_, err := call[nothing](ctx, c.http, http.MethodGet, "http://daemon/v1/status", http.Header{}, nothing{})
	return err
}

type nothing = struct{}

func call[Out, In any](ctx context.Context, client *http.Client, method, url string, header http.Header, in In) (out Out, err error) {
	body, err := json.Marshal(in)
	if err != nil {
		return out, err
	}
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return out, err
	}
	// With this key, the client repeats a request that met a connection of a daemon that has restarted since.
	header["Idempotency-Key"] = nil
	request.Header = header
	response, err := client.Do(request)
	if err != nil {
		return out, err
	}
	body, err = io.ReadAll(io.LimitReader(response.Body, MaxBody))
	err = errors.Join(err, response.Body.Close())
	if err != nil {
		return out, err
	}
	if response.StatusCode != http.StatusOK {
		return out, &Error{Status: response.StatusCode, Message: strings.TrimSpace(string(body))}
	}
	return out, json.Unmarshal(body, &out)
}

// Cause is the text of a call's error, for a status. It leaves out the local port, which differs with each try.
func Cause(err error) string {
	return localPort.ReplaceAllString(err.Error(), "->")
}

var localPort = regexp.MustCompile(`:\d+->`)
