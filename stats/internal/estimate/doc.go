// Package estimate has what all estimators have in common: the cardinality of each operator that needs no statistics
// ([FromInputs]), inner joins without their order ([InnerJoin], [InputSet]), and the default selectivities.
package estimate
