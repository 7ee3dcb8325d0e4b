package source

import (
	"errors"
	"time"

	"github.com/sony/gobreaker/v2"

	"example.com/scrim/host/fault"
	"example.com/scrim/sdk/abi"
)

// Breaker leaves a failing source alone, so that calls stop waiting for it and it can recover.
type Breaker struct {
	circuit *gobreaker.CircuitBreaker[string]
}

// NewBreaker opens after that many failures in a row, and tries one call after each cooldown.
func NewBreaker(failures int, cooldown time.Duration) *Breaker {
	return &Breaker{gobreaker.NewCircuitBreaker[string](gobreaker.Settings{
		Timeout:     cooldown,
		ReadyToTrip: func(counts gobreaker.Counts) bool { return int(counts.ConsecutiveFailures) >= failures },
		IsExcluded:  saysNothingOfHealth,
	})}
}

// saysNothingOfHealth picks the errors that come from load, or from one subject's
// records, with which one caller could otherwise shut a source for all.
func saysNothingOfHealth(err error) bool {
	switch fault.Of(err) {
	case fault.Busy, fault.Cancelled, fault.OutputTooLarge, fault.Code(abi.RecordTooLarge), fault.Code(abi.UpstreamRejected):
		return true
	default:
		return false
	}
}

// State returns closed, open or half-open.
func (b *Breaker) State() string {
	if b == nil {
		return gobreaker.StateClosed.String()
	}
	return b.circuit.State().String()
}

// guard runs call unless the breaker is open. A nil Breaker never is.
func (b *Breaker) guard(call func() (string, error)) (string, error) {
	if b == nil {
		return call()
	}
	reply, err := b.circuit.Execute(call)
	if errors.Is(err, gobreaker.ErrOpenState) || errors.Is(err, gobreaker.ErrTooManyRequests) {
		return "", fault.CircuitOpen
	}
	return reply, err
}
