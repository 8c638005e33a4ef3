package io.hivesync.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NodeTest {
    @ParameterizedTest
    @ValueSource(strings = {"db1,db2:3307", " DB1:3306 ; db2 : 3307, ", "db1\r\ndb2:3307\r\n"})
    void readsListsAsPeopleTypeThem(String text) {
        assertThat(Node.parseList(text)).containsExactly(new Node("db1", 3306), new Node("db2", 3307));
    }

    @Test
    void readsIpv6InBrackets() {
        assertThat(Node.parseList("[::1]:3307")).containsExactly(new Node("[::1]", 3307));
    }

    @ParameterizedTest
    @CsvSource({
        "jdbc:mysql://db1/shop,not as a URL",
        "db1?allowLocalInfile=true,host:port",
        "db1:99999,port 99999",
        "';',no server"
    })
    void refusesTheRestWithTheRemedy(String text, String remedy) {
        assertThatThrownBy(() -> Node.parseList(text)).hasMessageContaining(remedy);
    }
}
