// Package textbook has what the heuristic optimizer of a course needs beyond single laws. See the outline of an algebraic
// optimization algorithm in Elmasri and Navathe, "Fundamentals of Database Systems".
package textbook
