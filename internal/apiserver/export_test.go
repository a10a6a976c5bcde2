package apiserver

import jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

var CRDSchema = crdSchema

// CreateWithWholeCRD is CreateJobSet with nothing left out. It also says what that would have kept.
func (s *Server) CreateWithWholeCRD(manifest []byte, decoded *jobset.JobSet) (faults []Fault, templates, rules bool) {
	needed := scopeOf(&decoded.Spec)
	return s.createJobSet(manifest, decoded, scope{true, true}), needed.templates, needed.rules
}
