import: "@pulumi/gcp"
sdk: 9.35.0
source: hashicorp/google
version: 7.33.0
prefix: google
anchors: [project, region, zone]

autoName: {maxLen: 255}

modules:
  applicationintegration: [integrations]
  backupdisasterrecovery: [backup_dr]
  bigquery: [bigquery_table]
  certificateauthority: [privateca, privateca_certificate]
  cloudfunctionsv2: [cloudfunctions2]
  cloudrun: [cloud_run_service]
  diagflow: [dialogflow]
  dns: [""]
  endpoints: [endpoints_service]
  essentialcontacts: [""]
  kms: [""]
  organizations: ["", organization]
  projects: [project]
  securitycenter: [scc, data_fusion]
  serviceaccount: [service]

types:
  appengine.EngineSplitTraffic: google_app_engine_service_split_traffic
  bigquery.AppProfile: google_bigtable_app_profile
  bigquerydatapolicy.getIamPolicy: google_bigquery_datapolicy_data_policy_iam_policy
  cloudquota.SQuotaPreference: google_cloud_quotas_quota_preference
  cloudquota.getSQuotaInfo: google_cloud_quotas_quota_info
  cloudquota.getSQuotaInfos: google_cloud_quotas_quota_infos
  compute.CaExternalAccountKey: google_public_ca_external_account_key
  compute.MangedSslCertificate: google_compute_managed_ssl_certificate
  compute.NetworkEndpointList: google_compute_network_endpoints
  compute.getCertificate: google_compute_ssl_certificate
  compute.getHcVpnGateway: google_compute_ha_vpn_gateway
  compute.getNetblockIPRanges: google_netblock_ip_ranges
  containeranalysis.Occurence: google_container_analysis_occurrence
  dataflow.Pipeline: google_data_pipeline_pipeline
  healthcare.Hl7Store: google_healthcare_hl7_v2_store
  healthcare.Hl7StoreIamBinding: google_healthcare_hl7_v2_store_iam_binding
  healthcare.Hl7StoreIamMember: google_healthcare_hl7_v2_store_iam_member
  healthcare.Hl7StoreIamPolicy: google_healthcare_hl7_v2_store_iam_policy
  iam.WorkloadIdentityServiceAgent: google_workload_identity_service_agent
  iam.getRule: google_iam_role
  iap.WebTypeAppEngingIamBinding: google_iap_web_type_app_engine_iam_binding
  iap.WebTypeAppEngingIamMember: google_iap_web_type_app_engine_iam_member
  iap.WebTypeAppEngingIamPolicy: google_iap_web_type_app_engine_iam_policy
  monitoring.GenericService: google_monitoring_service
  monitoring.getSecretVersion: google_secret_manager_secret_version
  networksecurity.UrlList: google_network_security_url_lists
  organizations.getS: google_organizations
  projects.ApiKey: google_apikeys_key
  projects.getProject: google_projects
  projects.getProjectService: google_project_service
  serviceaccount.getS: google_service_accounts
  storage.getTransferProjectServieAccount: google_storage_transfer_project_service_account

autoNames:
  cloudfunctions.Function: {maxLen: 63}
  cloudrun.Service: {maxLen: 63, lower: true}
  cloudrunv2.Service: {maxLen: 50, lower: true}
  compute.BackendService: {maxLen: 63, lower: true}
  compute.HttpHealthCheck: {maxLen: 63, lower: true}
  compute.HttpsHealthCheck: {maxLen: 63, lower: true}
  compute.Network: {maxLen: 63, lower: true}
  compute.Router: {maxLen: 63, lower: true}
  compute.RouterNat: {maxLen: 63, lower: true}
  compute.SecurityPolicy: {maxLen: 63, lower: true}
  compute.Subnetwork: {maxLen: 63, lower: true}
  compute.TargetHttpProxy: {maxLen: 63, lower: true}
  compute.TargetHttpsProxy: {maxLen: 63, lower: true}
  compute.URLMap: {maxLen: 63, lower: true}
  dataproc.MetastoreService: {field: serviceId, maxLen: 63}
  firestore.Database: {maxLen: 63, lower: true}
  organizations.IAMCustomRole: {field: roleId, separator: _, maxLen: 255}
  organizations.Project: {field: projectId, maxLen: 30, lower: true}
  projects.IAMCustomRole: {field: roleId, separator: _, maxLen: 255}
  serviceaccount.Account: {field: accountId, maxLen: 30}
  storage.Bucket: {maxLen: 222}

deleteFirst:
  - bigquery.Table
  - projects.IAMMember
  - projects.IAMPolicy

fields:
  "*": {pulumiLabels: terraform_labels}
  Provider:
    addPulumiAttributionLabel: add_terraform_attribution_label
    pulumiAttributionLabelAdditionStrategy: terraform_attribution_label_addition_strategy
  bigquery.DatasetAccess: {authorizedDataset: dataset}
  chronicle.Retrohunt: {RetrohuntId: retrohunt}
