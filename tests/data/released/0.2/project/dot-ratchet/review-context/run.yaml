run_id: run
artifact_id: null
gate: code
context_file_path: .ratchet/review-context/run.yaml
findings:
  - finding_id: F-001
    title: Flaw of plan
    severity: low
    blocking: false
    owner: unassigned
    artifact: plan
    line: null
    status: open
    first_seen_gate: plan
    resolved_in_gate: null
    supersedes: []
    reported_by: [reviewer]
    sightings: []
  - finding_id: F-002
    title: Flaw of code
    severity: low
    blocking: false
    owner: unassigned
    artifact: code
    line: null
    status: open
    first_seen_gate: code
    resolved_in_gate: null
    supersedes: []
    reported_by: [reviewer]
    sightings: []
gate_entries:
  - gate: plan
    round: 1
    status: PASS
    reasons: []
    artifact_id: null
    reviewers: [reviewer]
    new_findings: [F-001]
    resolved_findings: []
    reopened_findings: []
    carry_forward_findings: []
    prior_findings: []
    report_ids: [F-001]
    missing_dispositions: []
    handoff_required: false
    warnings: []
    explanations: []
    recorded_by: docket
    recorded_at: "2026-12-29T23:36:32Z"
    input_digest: sha256:1f486b3531f1ed558b3bfec06a430499f52d3bb53e5720d26c41b5bd59dcdcab
    reports:
      - finding_id: F-001
        reviewer: reviewer
        title: Flaw of plan
        severity: low
        blocking: false
        artifact: plan
        line: null
    completeness_check: true
    invocation_evidence:
      - skill: reviewer
        invoked_at: noon
        artifact_ref: diff
        output_digest: "0"
  - gate: code
    round: 1
    status: PASS
    reasons: []
    artifact_id: null
    reviewers: [reviewer]
    new_findings: [F-002]
    resolved_findings: []
    reopened_findings: []
    carry_forward_findings: [F-001]
    prior_findings: []
    report_ids: [F-002]
    missing_dispositions: []
    handoff_required: false
    warnings: []
    explanations: []
    recorded_by: docket
    recorded_at: "2026-12-29T23:36:32Z"
    input_digest: sha256:ba07173cb3579d09db87618f2c14d23056ada6c81c2a74215bb69814b3230004
    reports:
      - finding_id: F-002
        reviewer: reviewer
        title: Flaw of code
        severity: low
        blocking: false
        artifact: code
        line: null
    completeness_check: true
    invocation_evidence:
      - skill: reviewer
        invoked_at: noon
        artifact_ref: diff
        output_digest: "0"
