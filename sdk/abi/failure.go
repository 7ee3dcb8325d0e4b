package abi

// Code is the cause of a Failure. The host knows a closed set of them and
// reads any other as PluginFailed.
type Code string

// The causes that a plugin may report.
const (
	PluginFailed Code = "PLUGIN_FAILED"
	BadSettings  Code = "BAD_SETTINGS"
	NotGranted   Code = "NOT_GRANTED"
	TimedOut     Code = "TIMED_OUT"
)

// Failure is how a plugin fails an operation, and how the host fails a grant call.
type Failure struct {
	Code Code `json:"code"`
	// Setting names the setting at fault, with BadSettings.
	Setting string `json:"setting,omitempty"`
	// Line is the line of a granted file at fault, from 1.
	Line int `json:"line,omitempty"`
	// Message is for the plugin's author. Operators and agents never see it.
	Message string `json:"message,omitempty"`
}

func (f *Failure) Error() string {
	if f.Message == "" {
		return string(f.Code)
	}
	return string(f.Code) + ": " + f.Message
}
