// Package guest joins the SDK to the host. It holds the SDK's only unsafe code.
package guest

import "example.com/scrim/sdk/abi"

// Grant makes a grant call. Its error is an *abi.Failure.
var Grant = func(abi.Grant, []byte) ([]byte, error) { return nil, &abi.Failure{Code: abi.NotGranted} }

// Serve answers one operation for the registered plugin.
var Serve = func(abi.Op, []byte) (abi.Status, []byte) {
	return abi.StatusFailed, []byte(`{"code":"PLUGIN_FAILED","message":"no plugin is registered: call sdk.Register from init, not from main"}`)
}
