void greet(id);
void greet_all(id people) {
    for (id person in people)
        greet(person);
}
