package lab

import (
	"context"
	"io"
	"net"
	"sync"
)

// Link passes TCP connections on to a server, until it is cut.
type Link struct {
	listener net.Listener

	mutex sync.Mutex
	whole context.Context
	cut   context.CancelFunc
}

func newLink(server string) (*Link, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	l := &Link{listener: listener}
	l.Mend()
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go l.pass(client, server)
		}
	}()
	return l, nil
}

// pass reports each error in the one way that TCP has: it closes the connection.
func (l *Link) pass(client net.Conn, server string) {
	l.mutex.Lock()
	ctx, done := context.WithCancel(l.whole)
	l.mutex.Unlock()
	defer done()
	context.AfterFunc(ctx, func() { _ = client.Close() })
	upstream, err := (&net.Dialer{}).DialContext(ctx, "tcp", server)
	if err != nil {
		return
	}
	context.AfterFunc(ctx, func() { _ = upstream.Close() })
	go func() {
		_, _ = io.Copy(upstream, client)
		done()
	}()
	_, _ = io.Copy(client, upstream)
}

// Cut ends all connections, and the new ones too.
func (l *Link) Cut() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.cut()
}

// Mend lets new connections through again.
func (l *Link) Mend() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.whole == nil || l.whole.Err() != nil {
		l.whole, l.cut = context.WithCancel(context.Background())
	}
}
