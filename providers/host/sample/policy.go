package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/objectplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// policies is the resource sample_policy. Like Cloudflare's access policy, it says who may pass with objects that
// have no attributes. One that is named "talkative" gets a warning from every call.
type policies struct{ *sample }

type policy struct {
	ID      types.String `tfsdk:"id" json:"-"`
	Name    string       `tfsdk:"name"`
	Include []admission  `tfsdk:"include"`
	Sealed  *struct{}    `tfsdk:"sealed"`
	Note    *string      `tfsdk:"note"`
	Owner   types.String `tfsdk:"owner" json:"-"`
}

type admission struct {
	Everyone *struct{} `tfsdk:"everyone"`
	AnyToken *struct{} `tfsdk:"any_valid_service_token"`
}

func (policies) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "sample_policy"
}

func (policies) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	marker := schema.SingleNestedAttribute{Optional: true, Attributes: map[string]schema.Attribute{}}
	sealed := marker
	sealed.PlanModifiers = []planmodifier.Object{objectplanmodifier.RequiresReplace()}
	kept := []planmodifier.String{stringplanmodifier.UseStateForUnknown()}
	admissions := map[string]schema.Attribute{"everyone": marker, "any_valid_service_token": marker}
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id":   schema.StringAttribute{Computed: true, PlanModifiers: kept},
		"name": schema.StringAttribute{Required: true},
		"include": schema.ListNestedAttribute{
			Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: admissions},
		},
		"sealed": sealed,
		"note":   schema.StringAttribute{Optional: true},
		// An update that does not set it keeps it, and the plan does not say so.
		"owner": schema.StringAttribute{Optional: true, Computed: true},
	}
}

func (p policy) warn(said *diag.Diagnostics, text string) {
	if p.Name == "talkative" {
		said.AddAttributeWarning(path.Root("name"), "Heed", text)
	}
}

func (r policies) path(p policy) string { return filepath.Join(r.Folder.ValueString(), p.Name) }

// ModifyPlan has its say on a delete, and refuses that of a policy whose note is "locked". It also refuses, with a
// warning, to plan the note "rude".
func (policies) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if !req.Plan.Raw.IsNull() {
		var note types.String
		resp.Diagnostics.Append(req.Plan.GetAttribute(ctx, path.Root("note"), &note)...)
		if note.ValueString() == "rude" {
			resp.Diagnostics.AddWarning("Heed", "Others read this.")
			resp.Diagnostics.AddError("Rude", "It cannot be written.")
		}
		return
	}
	var p policy
	resp.Diagnostics.Append(req.State.Get(ctx, &p)...)
	p.warn(&resp.Diagnostics, "It will only be forgotten.")
	if p.Note != nil && *p.Note == "locked" {
		resp.Diagnostics.AddError("Locked", "It cannot be deleted.")
	}
}

func (r policies) write(ctx context.Context, plan tfsdk.Plan, state *tfsdk.State) diag.Diagnostics {
	var p policy
	said := plan.Get(ctx, &p)
	if p.Owner.IsUnknown() {
		said.Append(state.GetAttribute(ctx, path.Root("owner"), &p.Owner)...)
	}
	data, err := json.Marshal(p)
	report(&said, errors.Join(err, os.WriteFile(r.path(p), data, 0o600)))
	p.ID = types.StringValue(p.Name)
	p.warn(&said, "It was written.")
	return append(said, state.Set(ctx, p)...)
}

func (r policies) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.Diagnostics = r.write(ctx, req.Plan, &resp.State)
}

func (r policies) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics = r.write(ctx, req.Plan, &resp.State)
}

func (r policies) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var p policy
	resp.Diagnostics = req.State.GetAttribute(ctx, path.Root("name"), &p.Name)
	resp.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root("owner"), &p.Owner)...)
	p.warn(&resp.Diagnostics, "It was read.")
	data, err := os.ReadFile(r.path(p))
	if errors.Is(err, os.ErrNotExist) {
		resp.State.RemoveResource(ctx)
		return
	}
	report(&resp.Diagnostics, errors.Join(err, json.Unmarshal(data, &p)))
	p.ID = types.StringValue(p.Name)
	resp.Diagnostics.Append(resp.State.Set(ctx, p)...)
}

func (r policies) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var p policy
	resp.Diagnostics = req.State.Get(ctx, &p)
	p.warn(&resp.Diagnostics, "It was deleted.")
	report(&resp.Diagnostics, os.RemoveAll(r.path(p)))
}

func (policies) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	policy{Name: req.ID}.warn(&resp.Diagnostics, "It was imported.")
	resource.ImportStatePassthroughID(ctx, path.Root("name"), req, resp)
}
