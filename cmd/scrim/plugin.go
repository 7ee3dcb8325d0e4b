package main

// pluginCommand groups what a plugin's author and its operator need.
type pluginCommand struct {
	New   pluginNewCommand   `cmd:"" help:"Start a plugin's project, in Go or Rust."`
	Build pluginBuildCommand `cmd:"" help:"Compile the plugin in this folder to NAME.wasm."`
}
