package action

import (
	"cmp"
	"context"
	"encoding/json"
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

// notes asks KCP who the person is. An exception may be urgent, so it is made also without an answer.
func (c *Client) notes(ctx context.Context, why Why) noter {
	var review authenticationv1.SelfSubjectReview
	if err := c.KCP.Create(ctx, &review); err != nil {
		c.Warn("your name is not recorded: " + err.Error())
	}
	now := time.Now().UTC().Truncate(time.Second)
	return func(object metav1.Object, annotation string, inForce bool) (string, error) {
		var earlier kimv1.ExceptionNote
		if inForce {
			earlier = kimv1.NoteOn(object, annotation)
		}
		note := kimv1.ExceptionNote{By: review.Status.UserInfo.Username, Time: now, Reason: cmp.Or(why.Reason, earlier.Reason), Until: cmp.Or(why.Until, earlier.Until)}
		if !why.replaces() && earlier != (kimv1.ExceptionNote{}) {
			note = earlier
		}
		text, err := json.Marshal(note)
		return string(text), err
	}
}
