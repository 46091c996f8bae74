CREATE TABLE analytics.exports.newsletter AS
SELECT account_id, lower(email) AS recipient FROM crm.silver.contacts;
