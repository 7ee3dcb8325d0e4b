package main

import (
	"os"

	"example.com/scrim/host/config"
	"example.com/scrim/host/provision/profile"
)

type schemaCommand struct {
	Profile bool `help:"Print the schema of a test data profile instead."`
}

func (schemaCommand) Help() string {
	return `Example:

	scrim schema > scrim.schema.json`
}

func (c schemaCommand) Run() error {
	describe := config.Schema
	if c.Profile {
		describe = profile.Schema
	}
	schema, err := describe()
	if err != nil {
		return err
	}
	_, err = os.Stdout.Write(schema)
	return err
}
