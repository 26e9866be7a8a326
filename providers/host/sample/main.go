// Command sample is a Terraform provider on protocol 6, for Cairn's tests. Its notes are JSON files in a folder.
package main

import (
	"context"
	"log"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	dataschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

func main() {
	options := providerserver.ServeOpts{Address: "registry.opentofu.org/cairn/sample", ProtocolVersion: 6}
	newProvider := func() provider.Provider { return &sample{} }
	if err := providerserver.Serve(context.Background(), newProvider, options); err != nil {
		log.Fatal(err)
	}
}

// manyNotes is the max_notes above which the settings and the data source give a warning.
const manyNotes = 1000

type sample struct {
	Folder   types.String `tfsdk:"folder"`
	MaxNotes types.Int64  `tfsdk:"max_notes"`
}

func (*sample) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "sample"
}

func (*sample) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"folder":    schema.StringAttribute{Required: true},
		"max_notes": schema.Int64Attribute{Optional: true},
	}
}

func (s *sample) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	resp.Diagnostics = req.Config.Get(ctx, s)
	if s.MaxNotes.ValueInt64() < 0 {
		resp.Diagnostics.AddAttributeError(path.Root("max_notes"), "Out of range", "It cannot be negative.")
	}
	if s.MaxNotes.ValueInt64() > manyNotes {
		resp.Diagnostics.AddAttributeWarning(path.Root("max_notes"), "Heed", "That is a lot.")
	}
}

func (s *sample) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		func() resource.Resource { return notes{s} },
		func() resource.Resource { return policies{s} },
	}
}

func (s *sample) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{func() datasource.DataSource { return process{s} }}
}

// process tells a test which process is serving, and how it was configured.
type process struct{ *sample }

func (process) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "sample_process"
}

func (process) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema.Attributes = map[string]dataschema.Attribute{
		"pid":       dataschema.Int64Attribute{Computed: true},
		"max_notes": dataschema.Int64Attribute{Computed: true},
	}
}

func (p process) Read(ctx context.Context, _ datasource.ReadRequest, resp *datasource.ReadResponse) {
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("pid"), os.Getpid())...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("max_notes"), p.MaxNotes)...)
	if p.MaxNotes.ValueInt64() > manyNotes {
		resp.Diagnostics.AddWarning("Heed", "The process is busy.")
	}
}
