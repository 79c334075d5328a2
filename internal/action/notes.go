package action

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// Why is what a person says of an exception. Each part may be empty.
type Why struct {
	Reason string
	Until  time.Time
	// OnlyNew leaves the note of each exception that exists. It may be another person's, whom a filter has met by chance.
	OnlyNew bool
}

// replaces tells whether it changes the note of an exception that exists.
func (w Why) replaces() bool {
	return !w.OnlyNew && (w.Reason != "" || !w.Until.IsZero())
}

// A noter returns the value for a note's annotation. If the exception is in force, what its note says stays unless the person says otherwise.
type noter func(object metav1.Object, annotation string, inForce bool) (string, error)

// user asks KCP who the person is. A request may be urgent, so it is made also without an answer.
func (c *Client) user(ctx context.Context) string {
	c.askedForUser.Do(func() {
		var review authenticationv1.SelfSubjectReview
		if err := c.KCP.Create(ctx, &review); err != nil {
			c.Warn("your name is not recorded: " + err.Error())
		}
		c.userName = review.Status.UserInfo.Username
	})
	return c.userName
}

// requestNote returns a function that says on a Runtime who is setting or removing an annotation, and why.
func (c *Client) requestNote(ctx context.Context, annotation string) (put func(*kimv1.Runtime), err error) {
	text, err := json.Marshal(kimv1.RequestNote{Annotation: annotation, Author: kimv1.Author{By: c.user(ctx), Reason: c.Reason}})
	return func(rt *kimv1.Runtime) {
		metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationRequestNote, string(text))
	}, err
}

// request sets one of the annotations that ask for something, with its note.
func (c *Client) request(ctx context.Context, runtimes []kimv1.Runtime, annotation, value string) error {
	putNote, err := c.requestNote(ctx, annotation)
	if err != nil {
		return err
	}
	return forEach(runtimes, func(rt *kimv1.Runtime) error {
		return c.edit(ctx, rt, func() {
			metav1.SetMetaDataAnnotation(&rt.ObjectMeta, annotation, value)
			putNote(rt)
		})
	})
}

const extendedBy = ", extended by "

func (c *Client) notes(ctx context.Context, why Why) noter {
	user := c.user(ctx)
	now := time.Now().UTC().Truncate(time.Second)
	return func(object metav1.Object, annotation string, inForce bool) (string, error) {
		var earlier kimv1.ExceptionNote
		if inForce {
			earlier = kimv1.NoteOn(object, annotation)
		}
		note := kimv1.ExceptionNote{By: user, Time: now, Reason: cmp.Or(why.Reason, earlier.Reason), Until: cmp.Or(why.Until, earlier.Until)}
		// The reason is not this person's.
		if first, _, _ := strings.Cut(earlier.By, extendedBy); why.Reason == "" && earlier.Reason != "" && first != "" && first != user {
			note.By = first + extendedBy + user
		}
		if !why.replaces() && earlier != (kimv1.ExceptionNote{}) {
			note = earlier
		}
		text, err := json.Marshal(note)
		return string(text), err
	}
}
