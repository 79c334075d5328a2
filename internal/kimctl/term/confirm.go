package term

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"
)

// Confirm takes no answer from a pipe, where whoever wrote it has not seen what it is about.
func (s *Screen) Confirm(ctx context.Context, in io.Reader) error {
	if !isTerminal(in) {
		return errors.New("not confirmed, so nothing was changed; without a terminal, pass --yes")
	}
	s.Write("Go on? [y/N] ")
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(in).ReadString('\n') // The end of the input is a no.
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case answer := <-answers:
		if answer != "y" && answer != "yes" {
			return errors.New("not confirmed, so nothing was changed; --yes skips the question")
		}
		return nil
	}
}
