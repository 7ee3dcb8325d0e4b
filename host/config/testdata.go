package config

import (
	"time"

	"example.com/scrim/host/secret"
)

// TestData says where test data comes from and goes. Profiles choose among these by name.
type TestData struct {
	AutomaticApproval bool                  `yaml:"automatic_approval" doc:"The operator's switch for approving requests inside a profile's envelope. Each tenant has its own too."`
	Builds            int                   `yaml:"builds" default:"2" min:"1" max:"64" doc:"How many builds one replica runs at once. Others wait."`
	BuildTimeout      time.Duration         `yaml:"build_timeout" default:"1h" min:"1s" max:"168h" doc:"How long one build may run."`
	Targets           map[string]*Target    `yaml:"targets" doc:"Where test data is put, by name."`
	Generators        map[string]*Supplier  `yaml:"generators" doc:"Plugins that invent data, by name, beside the bundled retail. They are granted nothing."`
	Catalogues        map[string]*Catalogue `yaml:"catalogues" doc:"Plugins that read lookup tables, by name. No agent's tool reaches them."`
}

// Target is where each request gets a database or folder of its own. One of its first four fields is set.
type Target struct {
	// SQLite, CSV, JSONLines and DDL are absolute paths.
	SQLite    string     `yaml:"sqlite" doc:"The folder in which each request gets a SQLite file."`
	CSV       string     `yaml:"csv" doc:"The folder in which each request gets a folder of CSV files."`
	JSONLines string     `yaml:"jsonl" doc:"The folder in which each request gets a folder of JSON Lines files."`
	Postgres  secret.Ref `yaml:"postgres" doc:"The DSN of the database in which each request gets a schema and a role."`
	Address   string     `yaml:"address" doc:"The HOST:PORT at which lease holders reach PostgreSQL. By default, the DSN's."`
	DDL       string     `yaml:"ddl" doc:"A SQL file whose schema statements create the tables. By default, they follow the data."`
	Tenant    string     `yaml:"tenant" default:"default" doc:"The one tenant for whom the target exists."`
}

// Supplier is a plugin that is asked for whole tables.
type Supplier struct {
	Tenant    string        `yaml:"tenant" default:"default" doc:"The one tenant for whom it exists."`
	Plugin    string        `yaml:"plugin,required" doc:"A bundled plugin, the path of a .wasm file, or oci://HOST/NAME:TAG."`
	SHA256    string        `yaml:"sha256" doc:"The plugin's digest, as 64 hex digits. Production needs it for a plugin that is not bundled."`
	Timeout   time.Duration `yaml:"timeout" default:"30s" min:"1ms" max:"10m" doc:"How long the plugin has for one page."`
	MemoryMiB int           `yaml:"memory_mib" default:"128" min:"1" max:"1024" doc:"The memory of one instance of the plugin, in MiB."`
	Settings  Settings      `yaml:"settings" doc:"The plugin's own settings. The plugin sees them, so they must hold no secret."`
}

// Catalogue is a Supplier of real tables that are about nobody.
type Catalogue struct {
	Supplier
	Grants Grants `yaml:"grants" doc:"What the plugin may reach. By default, nothing."`
}
