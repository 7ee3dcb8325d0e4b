package ledger

import "time"

// ChainStatus is the verdict on the chain.
type ChainStatus string

// The chain is Verifying until there is a verdict, and while the database cannot be read.
const (
	Verifying ChainStatus = "verifying"
	Whole     ChainStatus = "whole"
	Broken    ChainStatus = "broken"
)

// ChainState is what this process has found by verifying in the background.
type ChainState struct {
	Status ChainStatus `json:"status"`
	// Through is the time of the last record of a whole chain. Its number would count every tenant's calls.
	Through time.Time `json:"through,omitzero"`
	// Checked is when the verdict was reached. Records that had already verified were last read after CheckedInFull.
	Checked       time.Time `json:"checked,omitzero"`
	CheckedInFull time.Time `json:"checkedInFull,omitzero"`
	// Cause says where the chain is broken, or why verifying is held up.
	Cause string `json:"cause,omitempty"`
}
