contract_version: "1.0"
from: scout
to: builder
edge_origin: roster
performatives_allowed: [INFORM, PROPOSE]
artifacts:
  - kind: findings
    schema_ref: findings.v1.json
    required_sections: [summary, gaps]
    evidence_anchor_required: true
context_delta:
  token_budget_max: 2000
