"""The teaching protocol with a person as the teacher."""
