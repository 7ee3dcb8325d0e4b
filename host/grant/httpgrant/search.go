package httpgrant

// Search is the one request that a search may make, page after page.
type Search struct {
	Path string `yaml:"path,required" doc:"The path and query, where the host fills in {NAME} for each parameter, and name={any} leaves a paging parameter free."`
	Body string `yaml:"body" doc:"The JSON text to POST, filled in likewise; without it the request is a GET."`
}
