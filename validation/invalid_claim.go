package validation

const invalidClaimID = "invalid-claim"

var invalidClaim = &Check{
	ID:      invalidClaimID,
	Level:   Deny,
	Summary: "The API server would refuse a claim from volumeClaimPolicies.",
	Doc: "The JobSet controller creates every claim before any Job, so one that is refused blocks them all. " +
		"jobgate builds each claim as the controller would, and runs Kubernetes' own validation on it.",
	Workload: func(p *Pass) {
		for _, claim := range p.Claims {
			if p.Stopped() {
				return
			}
			for _, fault := range p.Server.CreateClaim(claim.Claim) {
				reportFault(p, claim.Path+"."+fault.Field, "the claim is refused, so no Job is created: ", fault, "")
			}
		}
	},
}
