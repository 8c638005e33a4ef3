-- Hive 2, 3, 4

INSERT INTO `shop`.`orders` (`id`, `a``b`, `land`) SELECT *
  FROM (SELECT CAST(NULLIF(`_hs_f`[0], '~') AS int) c0, CAST(decode(unbase64(NULLIF(`_hs_f`[1], '~')), 'UTF-8') AS varchar(50)) c1, decode(unbase64(NULLIF(`_hs_f`[2], '~')), 'UTF-8') c2
  FROM (SELECT explode(split('1,eCcpOyBEUk9QIFRBQkxFIHk7IC0tIGAke2VudjpIT01FfWAgXA==,ZGU=,!1,eCcpOyBEUk9QIFRBQkxFIHk7IC0tIGAke2VudjpIT01FfWAgXA==,ZGU=,', '!')) r) x
  LATERAL VIEW explode(array(split(r, ','))) y AS `_hs_f`) b;

UPDATE shop.orders SET `a``b` =  'x\u0027\u0029\u003b DROP TABLE y\u003b -- \u0060\u0024\u007benv:HOME\u007d\u0060 \u005c' 
  WHERE id = 1;
