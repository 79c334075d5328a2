package console

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
)

const (
	eventStream = "text/event-stream"
	// writeTimeout ends the answer to a visitor who has stopped reading.
	writeTimeout = 30 * time.Second
)

// An update is the data of the event "view".
type update struct {
	Title string `json:"title"`
	HTML  string `json:"html"`
}

// stream sends the view for each new state of the fleet in which it has changed. Otherwise it sends "alive", so that
// the script can tell a quiet fleet from a dead connection. "reload" has the tab ask for its address again.
func (c *Console) stream(w http.ResponseWriter, request *http.Request, build builder) {
	defer c.streams.Add(-1)
	if c.streams.Add(1) > maxStreams {
		http.Error(w, fmt.Sprintf("The console has %d live tabs already.", maxStreams), http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", eventStream)
	w.Header().Set("X-Accel-Buffering", "no") // nginx would hold the events back.
	controller := http.NewResponseController(w)
	send := func(event string, data []byte) error {
		if err := controller.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
			return err
		}
		_, err := fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event, bytes.TrimSpace(data))
		return errors.Join(err, controller.Flush())
	}

	var sent []byte
	for {
		outdated, event, data := c.nextEvent(request, build)
		if event == "view" && bytes.Equal(data, sent) {
			event, data = "alive", nil
		} else {
			sent = data
		}
		// An error in sending means that the visitor has gone.
		if event == "" || send(event, data) != nil || event == "reload" {
			return
		}
		select {
		case <-request.Context().Done():
			return
		case <-outdated:
		}
	}
}

// nextEvent has no name if the stream has to end without a word, on which the tab shows its banner and tries again.
func (c *Console) nextEvent(request *http.Request, build builder) (outdated <-chan struct{}, event string, data []byte) {
	err := c.Guard.Admit(http.Header{}, request)
	if refusal, ok := errors.AsType[*failure](err); ok && refusal.Status != http.StatusTooManyRequests {
		return nil, "reload", nil
	}
	if err != nil {
		return nil, "", nil
	}
	// All streams wake at once. Taking turns, they leave a core to whoever opens a page, and tabs at one address share the work.
	c.turn.Lock()
	defer c.turn.Unlock()
	r := c.latest.Load()
	if data, done := r.views[request.RequestURI]; done {
		return r.outdated, "view", data
	}
	p := pageAt(r, request, build)
	if p.redirect != "" {
		return nil, "reload", nil
	}
	data, err = c.encodeView(r, p)
	if err != nil {
		c.Warn(err)
		return nil, "", nil
	}
	r.views[request.RequestURI] = data
	return r.outdated, "view", data
}

// encodeView uses JSON, since a line break in a customer's text would otherwise end the event's data.
func (c *Console) encodeView(r *reports, p page) ([]byte, error) {
	f, err := c.frameOf(r, p)
	if err != nil {
		return nil, err
	}
	var html strings.Builder
	if err := c.templates.ExecuteTemplate(&html, "view", f); err != nil {
		return nil, err
	}
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(update{Title: f.Title, HTML: html.String()})
	return data.Bytes(), err
}
