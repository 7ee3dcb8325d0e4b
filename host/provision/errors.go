package provision

import (
	"errors"
	"fmt"
)

// Why a call is refused. Any caller may be shown these. So may the errors of package approval, which pass through.
var (
	ErrUnknown        = errors.New("there is no such profile or request")
	ErrConflict       = errors.New("the idempotency key has been used for another request")
	ErrVersionUsed    = errors.New("this version of the profile has another text; give the new text a new version")
	ErrChecksum       = errors.New("the checksum is not that of the submitted profile")
	ErrNotPending     = errors.New("the request is not waiting for a decision")
	ErrNotReady       = errors.New("the request's data is not ready, or its lease is over")
	ErrNoDownload     = errors.New("the data is in a database; connect to it instead")
	ErrTooManyPending = fmt.Errorf("%d of your requests are waiting for approval; release some, or have them decided", maxPending)
	ErrBusy           = errors.New("no more builds can be taken now; try again later")
	ErrTargetDown     = errors.New("the data cannot be reached now; the server's log says why")
)

// InvalidProfile says why a profile cannot be read, or does not fit the deployment. Its text is for operators.
type InvalidProfile struct{ Err error }

func (e *InvalidProfile) Error() string { return e.Err.Error() }
func (e *InvalidProfile) Unwrap() error { return e.Err }
