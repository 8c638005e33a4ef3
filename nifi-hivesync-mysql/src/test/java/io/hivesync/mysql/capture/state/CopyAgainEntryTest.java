package io.hivesync.mysql.capture.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.model.TableName;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopyAgainEntryTest {
    private static final TableName ORDERS = new TableName("shop", "orders");
    private static final List<TableName> CAPTURED = List.of(
            ORDERS,
            new TableName("shop", "Items"),
            new TableName("shop", "items"),
            new TableName("old", "users"),
            new TableName("new", "users"));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "shop.orders",
                "\uFEFF SHOP.Orders ,\r\n",
                "`shop`.`orders`;",
                "shop . orders # again",
                "# why\norders"
            })
    void aNameIsReadAsPeopleTypeIt(String typed) {
        assertThat(CopyAgainEntry.parseList(typed))
                .extracting(entry -> entry.among(CAPTURED))
                .containsExactly(ORDERS);
    }

    @Test
    void onlyACommentMakesTheSameNameANewEntry() {
        assertThat(CopyAgainEntry.parseList("a.b, a.c # 2\n a.b "))
                .extracting(CopyAgainEntry::text)
                .containsExactly("a.b # 2", "a.c # 2", "a.b");
    }

    @Test
    void aNameThatFitsNoTableOrSeveralIsRefused() {
        assertThat(new CopyAgainEntry("shop.Items", "").among(CAPTURED).table()).isEqualTo("Items");
        assertThatThrownBy(() -> new CopyAgainEntry("users", "").among(CAPTURED))
                .hasMessageContaining("may be old.users or new.users");
        assertThatThrownBy(() -> new CopyAgainEntry("shop.order", "").among(CAPTURED))
                .hasMessageContaining("is no captured table");
    }
}
