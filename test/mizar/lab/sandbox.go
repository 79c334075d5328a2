package lab

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"strings"
	"time"

	"golang.org/x/net/icmp"
	"golang.org/x/net/ipv4"
)

// EchoPort is where each pod says its name, and then sends back all that it gets.
const EchoPort = 8080

// Sandbox is a running pod.
type Sandbox struct {
	*Namespace

	// Name is its tenant, a slash, and its own name.
	Name string
	IP   netip.Addr
	Node *Node

	listener net.Listener
}

// Serve starts what stands in for the pod's container.
func (s *Sandbox) Serve() error {
	if err := s.Do(func() (err error) {
		s.listener, err = net.Listen("tcp4", fmt.Sprint(":", EchoPort))
		return err
	}); err != nil {
		return err
	}
	go func() {
		for {
			connection, err := s.listener.Accept()
			if err != nil {
				return
			}
			go func() {
				// The client sees any failure.
				_, _ = io.Copy(connection, io.MultiReader(strings.NewReader(s.Name+"\n"), connection))
				_ = connection.Close()
			}()
		}
	}()
	return nil
}

// Close ends the container and the namespace.
func (s *Sandbox) Close() (err error) {
	if s.listener != nil {
		err = s.listener.Close()
	}
	return errors.Join(err, s.Namespace.Close())
}

// Dial connects from inside.
func (n *Namespace) Dial(network string, to netip.Addr, port uint16, timeout time.Duration) (connection net.Conn, err error) {
	err = n.Do(func() (err error) {
		connection, err = net.DialTimeout(network, netip.AddrPortFrom(to, port).String(), timeout)
		return err
	})
	return connection, err
}

// Echo sends so many random bytes over TCP, wants them back, and returns the name of the pod that has answered.
func (n *Namespace) Echo(to netip.Addr, size int, timeout time.Duration) (name string, err error) {
	return n.EchoAt(to, EchoPort, size, timeout)
}

// EchoAt is Echo for another port, such as a Service's.
func (n *Namespace) EchoAt(to netip.Addr, port uint16, size int, timeout time.Duration) (name string, err error) {
	connection, err := n.Dial("tcp4", to, port, timeout)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, connection.Close()) }()
	sent, received, reader := randomBytes(size), make([]byte, size), bufio.NewReader(connection)
	if err := connection.SetDeadline(time.Now().Add(timeout)); err != nil {
		return "", err
	}
	written := make(chan error, 1)
	go func() {
		_, err := connection.Write(sent)
		written <- err
	}()
	name, err = reader.ReadString('\n')
	_, readErr := io.ReadFull(reader, received)
	if err := errors.Join(err, readErr, <-written); err != nil {
		return "", err
	}
	if !bytes.Equal(sent, received) {
		return "", errors.New("other bytes came back")
	}
	return strings.TrimSpace(name), nil
}

func randomBytes(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.Read(data) // It never fails.
	return data
}

// Pinger sends ICMP echo requests to one address.
type Pinger struct {
	net.PacketConn

	to *net.IPAddr
}

// NewPinger opens its socket inside.
func (n *Namespace) NewPinger(to netip.Addr) (*Pinger, error) {
	p := &Pinger{to: &net.IPAddr{IP: to.AsSlice()}}
	return p, n.Do(func() (err error) {
		p.PacketConn, err = net.ListenPacket("ip4:icmp", "0.0.0.0")
		return err
	})
}

// Ping sends one IP packet of the size, and returns how long its reply took.
func (p *Pinger) Ping(size int, timeout time.Duration) (time.Duration, error) {
	const icmpHeader = 8
	data, buffer := randomBytes(size-ipv4.HeaderLen-icmpHeader), make([]byte, size)
	request, err := (&icmp.Message{Type: ipv4.ICMPTypeEcho, Body: &icmp.Echo{Data: data}}).Marshal(nil)
	if err := errors.Join(err, p.SetDeadline(time.Now().Add(timeout))); err != nil {
		return 0, err
	}
	start := time.Now()
	if _, err := p.WriteTo(request, p.to); err != nil {
		return 0, err
	}
	for {
		length, _, err := p.ReadFrom(buffer)
		if err != nil {
			return 0, fmt.Errorf("no reply from %s: %w", p.to, err)
		}
		if reply := buffer[:length]; length > icmpHeader && reply[0] == byte(ipv4.ICMPTypeEchoReply) && bytes.Equal(reply[icmpHeader:], data) {
			return time.Since(start), nil
		}
	}
}

// Ping sends one IP packet of the size, and waits for its reply.
func (n *Namespace) Ping(to netip.Addr, size int, timeout time.Duration) error {
	pinger, err := n.NewPinger(to)
	if err != nil {
		return err
	}
	_, err = pinger.Ping(size, timeout)
	return errors.Join(err, pinger.Close())
}
