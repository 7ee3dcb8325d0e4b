package source

import (
	"example.com/scrim/host/fault"
	"example.com/scrim/host/record"
)

// Status is what an agent is told of a source's part in a call.
type Status string

// The statuses.
const (
	Answered    Status = "ANSWERED"
	NoData      Status = "NO_DATA"
	TimedOut    Status = "TIMED_OUT"
	Failed      Status = "FAILED"
	Busy        Status = "BUSY"
	CircuitOpen Status = "CIRCUIT_OPEN"
	Refused     Status = "REFUSED"
)

// Heard reports whether the source said what it holds, even if that is nothing.
func (s Status) Heard() bool { return s == Answered || s == NoData }

// Answer is what one source said about a subject.
type Answer struct {
	Source *Source
	Status Status
	// Err is why the source was not heard. It carries a fault.Code.
	Err     error
	Records []record.Value
	// More says that the source holds records beyond these, and Total how many in all, if it knows.
	More  bool
	Total int
}

// Fail replaces the answer with the failure that err stands for.
func (a *Answer) Fail(err error) {
	*a = Answer{Source: a.Source, Status: Failed, Err: err}
	switch fault.Of(err) {
	case fault.TimedOut:
		a.Status = TimedOut
	case fault.Busy:
		a.Status = Busy
	case fault.NotGranted:
		a.Status = Refused
	default:
	}
}
