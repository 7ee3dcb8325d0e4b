package main

import (
	"os"

	"example.com/scrim/host/config"
)

type schemaCommand struct{}

func (schemaCommand) Help() string {
	return `Example:

	scrim schema > scrim.schema.json`
}

func (schemaCommand) Run() error {
	schema, err := config.Schema()
	if err != nil {
		return err
	}
	_, err = os.Stdout.Write(schema)
	return err
}
