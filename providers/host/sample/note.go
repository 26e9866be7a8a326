package main

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// notes is the resource sample_note. The texts "crash", "fail" and "hang" make a create do so after it has written
// its file.
type notes struct{ *sample }

type note struct {
	ID       types.String  `tfsdk:"id"`
	Name     types.String  `tfsdk:"name"`
	BodyText types.String  `tfsdk:"body_text"`
	Labels   types.Map     `tfsdk:"labels"`
	Pinned   types.Bool    `tfsdk:"pinned"`
	Weight   types.Number  `tfsdk:"weight"`
	Extra    types.Dynamic `tfsdk:"extra"`
	PinWO    types.String  `tfsdk:"pin_wo"`
	Token    types.String  `tfsdk:"token"`
	Readers  []reader      `tfsdk:"readers"`
	Timeouts *timeouts     `tfsdk:"timeouts"`
}

type reader struct {
	UserName types.String `tfsdk:"user_name"`
	Badge    types.String `tfsdk:"badge"`
}

type timeouts struct {
	Create types.String `tfsdk:"create"`
	Delete types.String `tfsdk:"delete"`
}

type file struct {
	Text, Pin, Limit *string
	Pinned           *bool
}

func (notes) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "sample_note"
}

func (notes) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Version = 1
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id": schema.StringAttribute{Computed: true},
		"name": schema.StringAttribute{
			Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()},
		},
		"body_text": schema.StringAttribute{Optional: true},
		"labels": schema.MapAttribute{
			Optional: true, ElementType: types.StringType,
			PlanModifiers: []planmodifier.Map{mapplanmodifier.RequiresReplace()},
		},
		"pinned": schema.BoolAttribute{Optional: true, Computed: true, Default: booldefault.StaticBool(true)},
		"weight": schema.NumberAttribute{Optional: true, DeprecationMessage: "Notes weigh nothing."},
		"extra":  schema.DynamicAttribute{Optional: true},
		"pin_wo": schema.StringAttribute{Optional: true, WriteOnly: true},
		"token":  schema.StringAttribute{Computed: true, Sensitive: true},
		"readers": schema.SetNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{
			Attributes: map[string]schema.Attribute{
				"user_name": schema.StringAttribute{Required: true},
				"badge":     schema.StringAttribute{Computed: true},
			},
		}},
	}
	timeouts := map[string]schema.Attribute{
		"create": schema.StringAttribute{Optional: true},
		"delete": schema.StringAttribute{Optional: true},
	}
	resp.Schema.Blocks = map[string]schema.Block{"timeouts": schema.SingleNestedBlock{Attributes: timeouts}}
}

func (notes) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{
		"name": identityschema.StringAttribute{RequiredForImport: true},
	}
}

func (notes) ValidateConfig(
	ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse,
) {
	var text types.String
	resp.Diagnostics = req.Config.GetAttribute(ctx, path.Root("body_text"), &text)
	if strings.Contains(text.ValueString(), "\t") {
		resp.Diagnostics.AddAttributeError(path.Root("body_text"), "Bad text", "It cannot hold a tab.")
	}
}

// UpgradeState reads version 0, which called body_text "text".
func (notes) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	upgrade := func(ctx context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
		var old struct{ ID, Name, Text string }
		report(&resp.Diagnostics, json.Unmarshal(req.RawState.JSON, &old))
		resp.Diagnostics.Append(resp.State.Set(ctx, note{
			ID: types.StringValue(old.ID), Name: types.StringValue(old.Name), BodyText: types.StringValue(old.Text),
			Labels: types.MapNull(types.StringType), Pinned: types.BoolValue(true),
		})...)
	}
	return map[int64]resource.StateUpgrader{0: {StateUpgrader: upgrade}}
}

func report(diagnostics *diag.Diagnostics, err error) {
	if err != nil {
		diagnostics.AddError("Note failed", err.Error())
	}
}

func (r notes) path(n note) string {
	return filepath.Join(r.Folder.ValueString(), n.Name.ValueString())
}

func (r notes) write(
	ctx context.Context, plan tfsdk.Plan, config tfsdk.Config, state *tfsdk.State,
) (n note, said diag.Diagnostics) {
	said = plan.Get(ctx, &n)
	f := file{Text: n.BodyText.ValueStringPointer(), Pinned: n.Pinned.ValueBoolPointer()}
	said.Append(config.GetAttribute(ctx, path.Root("pin_wo"), &f.Pin)...)
	if n.Timeouts != nil {
		f.Limit = n.Timeouts.Create.ValueStringPointer()
	}
	data, err := json.Marshal(f)
	report(&said, errors.Join(err, os.WriteFile(r.path(n), data, 0o600)))
	n.ID, n.Token = n.Name, types.StringValue("token-"+n.Name.ValueString())
	for i := range n.Readers {
		n.Readers[i].Badge = types.StringValue(strings.ToUpper(n.Readers[i].UserName.ValueString()))
	}
	return n, append(said, state.Set(ctx, n)...)
}

func (r notes) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var n note
	n, resp.Diagnostics = r.write(ctx, req.Plan, req.Config, &resp.State)
	resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, path.Root("name"), n.Name)...)
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, "receipt", []byte(`"kept"`))...)
	switch n.BodyText.ValueString() {
	case "crash":
		panic("the note caught fire")
	case "fail":
		report(&resp.Diagnostics, errors.New("the ink ran out"))
	case "hang":
		<-ctx.Done()
		report(&resp.Diagnostics, errors.New("stopped"))
	}
}

func (r notes) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	_, resp.Diagnostics = r.write(ctx, req.Plan, req.Config, &resp.State)
	if receipt, _ := req.Private.GetKey(ctx, "receipt"); receipt == nil {
		report(&resp.Diagnostics, errors.New("the private bytes were lost"))
	}
}

func (r notes) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var n note
	resp.Diagnostics = req.State.Get(ctx, &n)
	resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, path.Root("name"), n.Name)...)
	data, err := os.ReadFile(r.path(n))
	if errors.Is(err, fs.ErrNotExist) {
		resp.State.RemoveResource(ctx)
		return
	}
	var f file
	report(&resp.Diagnostics, errors.Join(err, json.Unmarshal(data, &f)))
	n.ID, n.BodyText, n.Pinned = n.Name, types.StringPointerValue(f.Text), types.BoolPointerValue(f.Pinned)
	resp.Diagnostics.Append(resp.State.Set(ctx, n)...)
}

// Delete leaves its time limit, if it has one, in the file "deleted".
func (r notes) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var n note
	resp.Diagnostics = req.State.Get(ctx, &n)
	report(&resp.Diagnostics, os.RemoveAll(r.path(n)))
	if n.Timeouts != nil {
		marker := filepath.Join(r.Folder.ValueString(), "deleted")
		report(&resp.Diagnostics, os.WriteFile(marker, []byte(n.Timeouts.Delete.ValueString()), 0o600))
	}
}

func (notes) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughWithIdentity(ctx, path.Root("name"), path.Root("name"), req, resp)
}
